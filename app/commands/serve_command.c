/* hotstack serve */
#include "commands/commands.h"
#include "commands/network.h"
#include "http/serve.h"

#include <stdlib.h>

static void announce(const char *url)
{
    cli_say("listening on %s", url);
}

int cli_serve(const cli_arguments *arguments, cli_output *output)
{
    (void)output;
    const char *const *options = arguments->options;
    char token[CLI_TOKEN_SIZE];
    if (!cli_prepare_network(arguments, token))
        return EXIT_FAILED;
    pid_t *pids = calloc((size_t)arguments->operand_count + 1, sizeof *pids);
    for (int i = 0; pids && i < arguments->operand_count; i++)
        pids[i] = cli_parse_pid(arguments->operands[i]);
    serve_settings settings = {
        .listen = options[OPTION_LISTEN],
        .id = options[OPTION_ID],
        .token = *token ? token : NULL,
        .certificate = options[OPTION_CERTIFICATE],
        .key = options[OPTION_KEY],
        .without_tls = options[OPTION_NO_TLS],
        .timeout = arguments->timeout,
        .pids = pids,
        .pid_count = pids ? (size_t)arguments->operand_count : 0,
        .core = options[OPTION_CORE],
        .core_options = {.executable = options[OPTION_EXECUTABLE],
                         .sysroot = options[OPTION_SYSROOT]},
        .announce = announce,
    };
    hs_error *error = serve_run(&settings);
    free(pids);
    bool is_usage = error && hs_error_get_code(error) == HS_ERROR_ARGUMENT;
    int status = cli_report(error);
    return is_usage ? EXIT_USAGE : status;
}
