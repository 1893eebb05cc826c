/* hotstack serve */
#include "base/error.h"
#include "cli/values.h"
#include "commands/commands.h"
#include "http/serve.h"
#include "sources/network.h"

#include <stdlib.h>

static void announce(const char *url)
{
    cli_say("listening on %s", url);
}

int cli_serve(const cli_arguments *arguments, cli_output *output)
{
    (void)output;
    char token[CLI_TOKEN_SIZE];
    cli_configure_name_lookup();
    if (!cli_read_token(arguments, token))
        return EXIT_FAILED;
    pid_t *pids = calloc((size_t)arguments->operand_count + 1, sizeof *pids);
    if (!pids)
        return cli_report(hs_out_of_memory());
    for (int i = 0; i < arguments->operand_count; i++)
        pids[i] = cli_parse_pid(arguments->operands[i]);
    serve_settings settings = {
        .listen = arguments->listen,
        .id = arguments->server_id,
        .token = *token ? token : NULL,
        .certificate = arguments->certificate,
        .key = arguments->key,
        .without_tls = arguments->without_tls,
        .offers_values = arguments->shows_values,
        .timeout = arguments->timeout,
        .max_pause = arguments->max_pause / 1000,
        .pids = pids,
        .pid_count = (size_t)arguments->operand_count,
        .core = arguments->core,
        .pattern = arguments->jvm_pattern,
        .ancestor = arguments->ancestor_pid ? cli_parse_pid(arguments->ancestor_pid) : 0,
        .core_options = {.executable = arguments->executable, .sysroot = arguments->sysroot},
        .announce = announce,
    };
    hs_error *error = serve_run(&settings);
    free(pids);
    bool is_usage = error && hs_error_get_code(error) == HS_ERROR_ARGUMENT;
    int status = cli_report(error);
    return is_usage ? EXIT_USAGE : status;
}
