/* hotstack list */
#include "commands/commands.h"
#include "io/json_writer.h"
#include "sources/jvm_selection.h"

#include <stdio.h>
#include <string.h>

#define ROW "%-7s %-*s %-*s %-9s %s\n"

static const char *ways_to_dump(const hs_jvm_info *jvm)
{
    if (jvm->attach_obstacle)
        return jvm->outside_obstacle ? "none" : "-F";
    return jvm->outside_obstacle ? "attach" : "attach,-F";
}

static int widen(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

/* A name from a JVM must not add rows of its own. */
static const char *one_line(const char *text, char *copy, size_t size)
{
    snprintf(copy, size, "%s", *text ? text : "?");
    for (char *control = copy; (control = strpbrk(control, "\n\r\t"));)
        *control = '?';
    return copy;
}

static void print_table(const cli_jvm_selection *selection, cli_output *output)
{
    int user_width = widen(0, "USER"), version_width = widen(0, "VERSION");
    for (size_t i = 0; i < selection->count; i++) {
        user_width = widen(user_width, selection->jvms[i]->user);
        version_width = widen(version_width, selection->jvms[i]->version);
    }
    cli_print(output, ROW, "PID", user_width, "USER", version_width, "VERSION", "DUMP", "MAIN");
    for (size_t i = 0; i < selection->count; i++) {
        const hs_jvm_info *jvm = selection->jvms[i];
        char pid[16], version[64], main_class[1024];
        snprintf(pid, sizeof pid, "%d", jvm->pid);
        cli_print(output, ROW, pid, user_width, jvm->user, version_width,
                  one_line(jvm->version, version, sizeof version), ways_to_dump(jvm),
                  one_line(jvm->main_class, main_class, sizeof main_class));
    }
}

static hs_error *print_json(const cli_jvm_selection *selection, cli_output *output)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text};
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", 1);
    hs_json_open(&json, "jvms", '[');
    for (size_t i = 0; i < selection->count; i++) {
        const hs_jvm_info *jvm = selection->jvms[i];
        json.breaks_line = true;
        hs_json_open(&json, NULL, '{');
        hs_json_count(&json, "pid", jvm->pid);
        hs_json_string(&json, "user", jvm->user);
        hs_json_string(&json, "version", *jvm->version ? jvm->version : NULL);
        hs_json_string(&json, "main_class", *jvm->main_class ? jvm->main_class : NULL);
        hs_json_bool(&json, "can_attach", !jvm->attach_obstacle);
        hs_json_bool(&json, "can_read", !jvm->outside_obstacle);
        hs_json_close(&json, '}');
    }
    hs_json_close(&json, ']');
    hs_json_close(&json, '}');
    hs_buffer_add_char(&text, '\n');
    return text.failed ? hs_out_of_memory()
                       : hs_sink_write(cli_output_sink(output), text.data, text.length);
}

int cli_list(const cli_arguments *arguments, cli_output *output)
{
    cli_jvm_selection selection;
    int status = cli_select_jvms(arguments, &selection);
    if (status == EXIT_COMPLETE && arguments->view.format == HS_FORMAT_JSON)
        status = cli_report(print_json(&selection, output));
    else if (status == EXIT_COMPLETE)
        print_table(&selection, output);
    for (size_t i = 0; i < selection.count; i++) {
        const hs_jvm_info *jvm = selection.jvms[i];
        if (jvm->attach_obstacle)
            cli_say("no attach: %s", hs_error_message(jvm->attach_obstacle));
        if (jvm->outside_obstacle)
            cli_say("no -F: %s", hs_error_message(jvm->outside_obstacle));
    }
    cli_jvm_selection_free(&selection);
    return status;
}
