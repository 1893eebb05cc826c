/* hotstack load */
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"

#include <stdlib.h>

int cli_load(const cli_arguments *arguments, cli_output *output)
{
    (void)output;
    const char *options = arguments->operand_count > 2 ? arguments->operands[2] : NULL;
    char *copy = NULL;
    hs_jvm *jvm;
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    if (!error)
        error = hs_jvm_load_agent(jvm, arguments->operands[1], options, &copy);
    if (copy)
        cli_say("the JVM could not use that path, so it loaded a copy, which stays in its %s",
                copy);
    free(copy);
    hs_jvm_close(jvm);
    return cli_report(error);
}
