#include "cli/parser.h"
#include "commands/commands.h"

#include <signal.h>

static cli_command_function *const functions[COMMAND_COUNT] = {
#define COMMAND(id, function, ...) [id] = (function),
#include "cli/command_rows.h"
#undef COMMAND
};

int main(int argc, char **argv)
{
    /* Both become errors of write, which the output knows how to report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    cli_arguments arguments;
    cli_output output;
    if (!cli_parse_arguments(argc, argv, &arguments))
        return EXIT_USAGE;
    if (!cli_output_open(&output, arguments.output_path))
        return EXIT_FAILED;
    return cli_output_close(&output, functions[arguments.command](&arguments, &output));
}
