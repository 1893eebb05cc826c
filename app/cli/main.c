#include "commands/commands.h"

#include <signal.h>

int main(int argc, char **argv)
{
    static int (*const commands[])(const cli_arguments *, cli_output *) = {
        [COMMAND_DUMP] = cli_dump,       [COMMAND_LIST] = cli_list,
        [COMMAND_JCMD] = cli_jcmd,       [COMMAND_LOAD] = cli_load,
        [COMMAND_HELP] = cli_help,       [COMMAND_PROPERTIES] = cli_properties,
        [COMMAND_VERSION] = cli_version, [COMMAND_SERVE] = cli_serve,
        [COMMAND_ANALYZE] = cli_analyze, [COMMAND_TOP] = cli_top,
        [COMMAND_RECORD] = cli_record,
    };
    /* Both become errors of write, which the output knows how to report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    cli_arguments arguments;
    cli_output output;
    if (!cli_parse_arguments(argc, argv, &arguments))
        return EXIT_USAGE;
    if (!cli_output_open(&output, arguments.options[OPTION_OUTPUT]))
        return EXIT_FAILED;
    return cli_output_close(&output, commands[arguments.command](&arguments, &output));
}
