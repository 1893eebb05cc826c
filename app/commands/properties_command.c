/* hotstack properties */
#include "commands/commands.h"
#include "io/json_writer.h"
#include "sources/one_jvm.h"

typedef struct {
    cli_output *output;
    hs_json *json; /* NULL for text */
} printer;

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

static void print_property(void *context, const char *key, const char *value)
{
    const printer *to = context;
    if (to->json) {
        to->json->breaks_line = true;
        hs_json_key(to->json, key);
        hs_json_string(to->json, NULL, value);
    } else {
        print_on_one_line(to->output, key, '=');
        print_on_one_line(to->output, value, '\n');
    }
}

/* Only the JVM itself has the agent properties. */
static bool may_read_instead(const cli_arguments *arguments, const hs_error *refusal)
{
    hs_error_code code = hs_error_get_code(refusal);
    return !arguments->agent_properties && !(arguments->flags & HS_DUMP_NO_FALLBACK) &&
           code != HS_ERROR_NO_PROCESS && code != HS_ERROR_NOT_JVM && code != HS_ERROR_INTERRUPTED;
}

static hs_error *print_properties(const cli_arguments *arguments, printer *to, hs_jvm *jvm,
                                  hs_options *options, hs_report **report)
{
    hs_property_set set = arguments->agent_properties ? HS_AGENT_PROPERTIES : HS_SYSTEM_PROPERTIES;
    HS_AUTO_ERROR hs_error *refusal = hs_jvm_properties(jvm, set, print_property, to);
    if (!refusal || !may_read_instead(arguments, refusal))
        return hs_error_take(&refusal);
    hs_options_set_unmasked(options, true);
    HS_AUTO_ERROR hs_error *error = hs_jvm_vitals(jvm, options, report);
    if (error)
        return hs_error_take(arguments->pid ? &refusal : &error);
    if (arguments->pid)
        cli_say("read from outside, because %s", hs_error_message(refusal));
    const hs_property *property;
    for (size_t i = 0; (property = hs_report_property(*report, i)); i++)
        print_property(to, property->key, property->value);
    return NULL;
}

static hs_error *report_properties(const cli_arguments *arguments, cli_output *output, hs_jvm *jvm,
                                   hs_options *options, hs_report **report)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text};
    if (arguments->view.format == HS_FORMAT_TEXT)
        return print_properties(arguments, &(printer){output, NULL}, jvm, options, report);
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", 1);
    hs_json_open(&json, "properties", '{');
    HS_TRY(print_properties(arguments, &(printer){output, &json}, jvm, options, report));
    hs_json_close(&json, '}');
    hs_json_close(&json, '}');
    hs_buffer_add_char(&text, '\n');
    return text.failed ? hs_out_of_memory()
                       : hs_sink_write(cli_output_sink(output), text.data, text.length);
}

int cli_properties(const cli_arguments *arguments, cli_output *output)
{
    return cli_run_report(arguments, output, report_properties);
}
