/* hotstack list */
#include "commands/commands.h"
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

int cli_list(const cli_arguments *arguments, cli_output *output)
{
    cli_jvm_selection selection;
    int status = cli_select_jvms(arguments, &selection);
    if (status == EXIT_COMPLETE)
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
