/* hotstack properties */
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"

#include <string.h>

static void print_on_one_line(cli_output *output, const char *text, char ending)
{
    for (;;) {
        int length = (int)strcspn(text, "\n\r");
        if (!text[length])
            break;
        cli_print(output, "%.*s\\%c", length, text, text[length] == '\n' ? 'n' : 'r');
        text += length + 1;
    }
    cli_print(output, "%s%c", text, ending);
}

static void print_property(void *output, const char *key, const char *value)
{
    print_on_one_line(output, key, '=');
    print_on_one_line(output, value, '\n');
}

int cli_properties(const cli_arguments *arguments, cli_output *output)
{
    hs_property_set set = arguments->agent_properties ? HS_AGENT_PROPERTIES : HS_SYSTEM_PROPERTIES;
    hs_jvm *jvm;
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    if (!error)
        error = hs_jvm_properties(jvm, set, print_property, output);
    hs_jvm_close(jvm);
    return cli_report(error);
}
