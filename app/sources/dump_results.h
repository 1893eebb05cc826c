/* The outcomes of the sources of a command line. Each dump is written at once, or kept if the
 * output is made from all of them; the counts give the exit status. */
#ifndef SOURCES_DUMP_RESULTS_H
#define SOURCES_DUMP_RESULTS_H

#include "cli/arguments.h"
#include "cli/output.h"
#include "fleet/answers.h"

typedef struct {
    const cli_arguments *arguments;
    cli_output *output;
    bool is_collecting;  /* the result is made from all dumps together */
    bool is_usage_error; /* what passed for a host was a misspelt command */
    hs_dump **dumps;
    size_t count;
    size_t complete, partial, failed;
    hs_arena arena;
    HS_LIST(fleet_text) unreached;
    size_t selected; /* threads, over all dumps */
} cli_results;

cli_results cli_results_begin(const cli_arguments *arguments, cli_output *output);
/* Whether a JVM's or a server's own text or JSON can be passed on as it is. */
bool cli_can_pass_on(const cli_results *results);
/* Reports on the outcome of a source, and takes over both. Either may be NULL. */
void cli_results_add(cli_results *results, hs_dump *dump, hs_error *error);
/* The same for what has been written already. */
void cli_results_add_written(cli_results *results, hs_dump *dump, hs_error *error);
/* Writes what was collected, frees it, and returns the exit status. */
int cli_results_finish(cli_results *results);

/* `fail_on` is the value of that option, or NULL. */
bool cli_has_failing_finding(const hs_analysis *analysis, const char *fail_on);

#endif
