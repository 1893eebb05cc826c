/* A command that we run, and can end with all that it has started. */
#ifndef CHILD_CHILD_H
#define CHILD_CHILD_H

#include "base/arena.h"

typedef HS_LIST(const char *) cli_words;

typedef struct {
    cli_words words;
    char *const *environment; /* NULL for ours */
    int streams[3];           /* its standard input, output and error; -1 for ours */
    bool outlives_us;         /* if we are killed */
} cli_child_plan;

typedef struct {
    pid_t keeper; /* all that the command starts descends from this */
    int control;  /* it becomes readable once the command has ended */
} cli_child;

hs_error *cli_start_child(const cli_child_plan *plan, cli_child *child);
/* `number` may be CLI_END_ALL. */
void cli_signal_child(const cli_child *child, int number);
/* Gives the exit status, as a shell does. */
int cli_await_child(cli_child *child);
/* Ends it and its descendants, and waits for that. */
void cli_end_child(cli_child *child);

#endif
