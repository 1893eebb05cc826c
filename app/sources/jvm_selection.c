#include "sources/jvm_selection.h"

#include "cli/jvm_name.h"
#include "cli/messages.h"
#include "cli/values.h"

#include <stdlib.h>
#include <sys/resource.h>

int cli_select_jvms(const cli_arguments *arguments, cli_jvm_selection *selection)
{
    const char *pattern = arguments->jvm_pattern;
    const char *parent = arguments->ancestor_pid;
    *selection = (cli_jvm_selection){0};
    hs_error *error = hs_list_jvms(parent ? cli_parse_pid(parent) : 0, &selection->list);
    if (error)
        return cli_report(error);
    if (hs_jvm_list_note(selection->list))
        cli_say("%s", hs_jvm_list_note(selection->list));
    size_t total = hs_jvm_list_count(selection->list);
    if (!(selection->jvms = calloc(total + 1, sizeof(const hs_jvm_info *)))) {
        cli_say("out of memory");
        return EXIT_FAILED;
    }
    for (size_t i = 0; i < total; i++) {
        const hs_jvm_info *jvm = hs_jvm_list_at(selection->list, i);
        if (cli_is_jvm_named(pattern, jvm))
            selection->jvms[selection->count++] = jvm;
    }
    return EXIT_COMPLETE;
}

int cli_select_some_jvms(const cli_arguments *arguments, cli_jvm_selection *selection)
{
    int status = cli_select_jvms(arguments, selection);
    if (status != EXIT_COMPLETE || selection->count)
        return status;
    cli_say(CLI_NO_JVM "; `hotstack list` shows those that can be seen from here");
    return EXIT_FAILED;
}

void cli_jvm_selection_free(cli_jvm_selection *selection)
{
    free(selection->jvms);
    hs_jvm_list_free(selection->list);
}

/* The library keeps a descriptor for each thread, as far as the limit allows. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

hs_error *cli_open_jvm(const cli_arguments *arguments, pid_t pid, hs_jvm **jvm)
{
    hs_error *error = hs_jvm_open(pid, jvm);
    if (error)
        return error;
    raise_descriptor_limit();
    hs_jvm_set_timeout(*jvm, arguments->timeout);
    hs_jvm_set_max_pause(*jvm, arguments->max_pause / 1000);
    return NULL;
}
