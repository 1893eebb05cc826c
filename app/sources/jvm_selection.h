/* Which JVMs the command line means. */
#ifndef SOURCES_JVM_SELECTION_H
#define SOURCES_JVM_SELECTION_H

#include "cli/arguments.h"

typedef struct {
    hs_jvm_list *list;
    const hs_jvm_info **jvms;
    size_t count;
} cli_jvm_selection;

/* Applies --name and --children-of. Returns an exit status, having reported any failure. */
int cli_select_jvms(const cli_arguments *arguments, cli_jvm_selection *selection);
/* The same, but it fails if none matches. */
int cli_select_some_jvms(const cli_arguments *arguments, cli_jvm_selection *selection);
void cli_jvm_selection_free(cli_jvm_selection *selection);
/* Opens one JVM, with the timeout of the command line. */
hs_error *cli_open_jvm(const cli_arguments *arguments, pid_t pid, hs_jvm **jvm);

#endif
