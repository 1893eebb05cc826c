/* The commands that ask one JVM for a report, be it a process, a core or a debug server. */
#ifndef SOURCES_ONE_JVM_H
#define SOURCES_ONE_JVM_H

#include "cli/arguments.h"
#include "cli/output.h"

/* Gets a report, and writes it. One that is returned is the caller's, even with an error. */
typedef hs_error *cli_reporter(const cli_arguments *arguments, cli_output *output, hs_jvm *jvm,
                               hs_options *options, hs_report **report);

/* Opens the JVM, calls `reporter`, and says the report's notes. Returns the exit status. */
int cli_run_report(const cli_arguments *arguments, cli_output *output, cli_reporter *reporter);

#endif
