#include "base/text.h"
#include "child/keeper.h"
#include "cli/parser.h"
#include "commands/commands.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static cli_command_function *const functions[COMMAND_COUNT] = {
#define COMMAND(id, function, ...) [id] = (function),
#include "cli/command_rows.h"
#undef COMMAND
};

int main(int argc, char **argv)
{
    if (argc > 0 && hs_equal(argv[0], CLI_KEEPER_NAME))
        return cli_keep(argc, argv);
    /* Our image has no other program, and an ephemeral container must wait for the exec. */
    if (argc == 2 && hs_equal(hs_base_name(argv[0]), "sleep"))
        return (int)sleep((unsigned)strtoul(argv[1], NULL, 10));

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
