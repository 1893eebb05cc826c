/* hotstack list */
#include "commands/commands.h"
#include "fleet/gather.h"
#include "io/json_writer.h"
#include "sources/jvm_selection.h"

#include <stdio.h>
#include <string.h>

#define ROW "%-*s%-7s %-*s %-*s %-9s %s\n"
#define COLUMN_LIMIT 64

typedef struct {
    hs_arena arena;
    cli_listed_jvms jvms;
} listing;

static const char *ways_to_dump(const cli_listed_jvm *jvm)
{
    if (!jvm->can_attach)
        return jvm->can_read ? "-F" : "none";
    return jvm->can_read ? "attach,-F" : "attach";
}

static int widen(int width, const char *text)
{
    int length = (int)strnlen(text, COLUMN_LIMIT - 1);
    return length > width ? length : width;
}

/* A name from a JVM must not add rows of its own. */
static const char *one_line(const char *text, char *copy, size_t size)
{
    snprintf(copy, size, "%s", *text ? text : "?");
    for (char *control = copy; (control = strpbrk(control, "\n\r\t"));)
        *control = '?';
    return copy;
}

/* `place` heads the first column; without it there is none. */
static void print_table(const cli_listed_jvms *jvms, const char *place, cli_output *output)
{
    int user_width = widen(0, "USER"), version_width = widen(0, "VERSION");
    int place_width = *place ? widen(0, place) + 1 : 0;
    HS_EACH (jvm, *jvms) {
        if (jvm->host && (int)strlen(jvm->host) >= place_width)
            place_width = (int)strlen(jvm->host) + 1;
        user_width = widen(user_width, jvm->user);
        version_width = widen(version_width, jvm->version);
    }
    cli_print(output, ROW, place_width, place, "PID", user_width, "USER", version_width, "VERSION",
              "DUMP", "MAIN");
    HS_EACH (jvm, *jvms) {
        char pid[16], user[COLUMN_LIMIT], version[COLUMN_LIMIT], main_class[1024];
        snprintf(pid, sizeof pid, "%d", jvm->pid);
        cli_print(output, ROW, place_width, jvm->host ? jvm->host : "", pid, user_width,
                  one_line(jvm->user, user, sizeof user), version_width,
                  one_line(jvm->version, version, sizeof version), ways_to_dump(jvm),
                  one_line(jvm->main_class, main_class, sizeof main_class));
    }
}

static hs_error *print_json(listing *list, cli_output *output)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text};
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", 1);
    hs_json_open(&json, "jvms", '[');
    HS_EACH (jvm, list->jvms) {
        json.breaks_line = true;
        hs_json_open(&json, NULL, '{');
        if (jvm->host)
            hs_json_string(&json, "origin",
                           hs_arena_format(&list->arena, "%s: pid %d", jvm->host, jvm->pid));
        hs_json_count(&json, "pid", jvm->pid);
        hs_json_string(&json, "user", jvm->user);
        hs_json_count(&json, "uid", jvm->uid);
        hs_json_count(&json, "gid", jvm->gid);
        hs_json_string(&json, "version", *jvm->version ? jvm->version : NULL);
        hs_json_string(&json, "main_class", *jvm->main_class ? jvm->main_class : NULL);
        hs_json_bool(&json, "can_attach", jvm->can_attach);
        hs_json_bool(&json, "can_read", jvm->can_read);
        hs_json_close(&json, '}');
    }
    hs_json_close(&json, ']');
    hs_json_close(&json, '}');
    hs_buffer_add_char(&text, '\n');
    return text.failed ? hs_out_of_memory()
                       : hs_sink_write(cli_output_sink(output), text.data, text.length);
}

static int print(const cli_arguments *arguments, listing *list, const char *place,
                 cli_output *output)
{
    hs_error *error = list->arena.failed ? hs_out_of_memory() : NULL;
    if (!error && arguments->view.format == HS_FORMAT_JSON)
        error = print_json(list, output);
    else if (!error)
        print_table(&list->jvms, place, output);
    hs_arena_free(&list->arena);
    return cli_report(error);
}

static int list_here(const cli_arguments *arguments, cli_output *output)
{
    cli_jvm_selection selection;
    listing list = {0};
    int status = cli_select_jvms(arguments, &selection);
    for (size_t i = 0; i < selection.count; i++) {
        const hs_jvm_info *jvm = selection.jvms[i];
        HS_PUSH(&list.arena, list.jvms,
                (cli_listed_jvm){NULL, jvm->pid, jvm->uid, jvm->gid, jvm->user, jvm->version,
                                 jvm->main_class, !jvm->attach_obstacle, !jvm->outside_obstacle});
    }
    if (status == EXIT_COMPLETE)
        status = print(arguments, &list, "", output);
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

static void keep_rows(void *context, fleet_answers *answers)
{
    listing *list = context;
    HS_EACH (jvm, answers->jvms) {
        const char **texts[] = {&jvm->host, &jvm->user, &jvm->version, &jvm->main_class};
        for (size_t i = 0; i < HS_COUNT(texts); i++)
            *texts[i] = hs_arena_string(&list->arena, *texts[i]);
        HS_PUSH(&list->arena, list->jvms, *jvm);
    }
}

int cli_list(const cli_arguments *arguments, cli_output *output)
{
    if (!cli_is_for_fleet(arguments))
        return list_here(arguments, output);
    listing list = {0};
    int status = fleet_gather(arguments, keep_rows, &list);
    if (status == EXIT_FAILED)
        return status;
    return print(arguments, &list, arguments->pods ? "POD" : "HOST", output) ? EXIT_FAILED : status;
}
