/* hotstack help and --version */
#include "cli/help.h"
#include "commands/commands.h"

int cli_help(const cli_arguments *arguments, cli_output *output)
{
    if (arguments->help_topic == COMMAND_DUMP || arguments->help_topic == COMMAND_HELP)
        cli_print_overall_help(output);
    else
        cli_print_command_help(output, arguments->help_topic);
    return EXIT_COMPLETE;
}

int cli_version(const cli_arguments *arguments, cli_output *output)
{
    (void)arguments;
    cli_print(output, "hotstack %s\n", HOTSTACK_VERSION);
    return EXIT_COMPLETE;
}
