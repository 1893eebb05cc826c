/* hotstack jcmd */
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"

#include <stdlib.h>
#include <string.h>

static char *join(char *const *words, int count)
{
    size_t size = 1;
    for (int i = 0; i < count; i++)
        size += strlen(words[i]) + 1;
    char *line = calloc(size, 1), *end = line;
    for (int i = 0; line && i < count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), words[i]);
    return line;
}

int cli_jcmd(const cli_arguments *arguments, cli_output *output)
{
    char *line = join(arguments->operands + 1, arguments->operand_count - 1);
    if (!line) {
        cli_say("out of memory");
        return EXIT_FAILED;
    }
    hs_jvm *jvm;
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    if (!error)
        error = hs_jvm_command(jvm, line, cli_output_sink(output));
    hs_jvm_close(jvm);
    free(line);
    return cli_report(error);
}
