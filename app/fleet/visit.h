/* Runs hotstack on another machine or in a container. */
#ifndef FLEET_VISIT_H
#define FLEET_VISIT_H

#include "cli/arguments.h"
#include "fleet/tool_run.h"

/* What the command line asks of each place, as hotstack's arguments there. */
cli_words fleet_remote_words(hs_arena *arena, const cli_arguments *arguments);

typedef struct {
    cli_words shell; /* the command that starts `sh` there */
    cli_words words; /* hotstack's arguments */
    bool uses_sudo, is_in_pod;
    int64_t deadline;
    bool has_reached_shell; /* these two are set by the visit */
    bool is_closed;         /* that shell cannot bring a program in */
} fleet_visit;

/* Brings the program with it. Unless it fails, `run` has the reply and the status of that program.
 */
hs_error *fleet_pay_visit(fleet_visit *visit, fleet_run *run);

#endif
