/* Dumps from every kind of source, on their way to the output. */
#ifndef COMMANDS_INTAKE_H
#define COMMANDS_INTAKE_H

#include "cli/arguments.h"
#include "cli/output.h"

typedef struct {
    const cli_arguments *arguments;
    cli_output *output;
    bool is_collecting; /* the result is made from all dumps together */
    bool is_misused;    /* what passed for a host was a misspelt command */
    hs_dump **dumps;
    size_t count;
    size_t complete, partial, failed;
    size_t selected; /* threads, over all dumps */
} cli_intake;

cli_intake cli_intake_begin(const cli_arguments *arguments, cli_output *output);
/* Whether a JVM's or a server's own text or JSON can be passed on as it is. */
bool cli_can_pass_on(const cli_intake *intake);
/* Reports on the outcome of a source, and takes over both. Either may be NULL. */
void cli_take(cli_intake *intake, hs_dump *dump, hs_error *error);
/* The same for what has been written already. */
void cli_take_written(cli_intake *intake, hs_dump *dump, hs_error *error);
/* Writes what was collected, frees it, and returns the exit status. */
int cli_intake_end(cli_intake *intake);

typedef void cli_process_taker(cli_intake *intake, pid_t pid, bool is_one_of_several);
/* Takes all that the command line names, and ends the intake. */
int cli_take_all(cli_intake *intake, cli_process_taker *take_process);

#endif
