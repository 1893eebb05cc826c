/* Runs hotstack on another machine or in a container. */
#ifndef FLEET_VISIT_H
#define FLEET_VISIT_H

#include "cli/arguments.h"
#include "fleet/tool_run.h"

/* What the command line asks of each place, as hotstack's arguments there. */
cli_words fleet_remote_words(hs_arena *arena, const cli_arguments *arguments);

typedef enum {
    FLEET_NO_SHELL, /* none has answered */
    FLEET_BARE,     /* it lacks the tools to look round */
    FLEET_EMPTY,    /* a container that has no JVM */
    FLEET_CLOSED,   /* it may have one, but no program can be brought in */
    FLEET_ENTERED,
} fleet_reach;

typedef struct {
    cli_words shell; /* the command that starts `sh` there */
    cli_words words; /* hotstack's arguments */
    bool uses_sudo, is_in_pod;
    int64_t deadline;
    fleet_reach reach; /* set by the visit */
} fleet_visit;

/* Brings the program with it. Unless it fails, `run` has the reply and the status of that program.
 */
hs_error *fleet_pay_visit(fleet_visit *visit, fleet_run *run);

#endif
