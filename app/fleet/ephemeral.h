/* An ephemeral container beside one that cannot be entered. It shares that one's processes, and
 * only sleeps: hotstack is run in it with exec, so no dump goes into the pod's log. */
#ifndef FLEET_EPHEMERAL_H
#define FLEET_EPHEMERAL_H

#include "fleet/kubectl.h"

typedef struct {
    fleet_job *job;
    hs_arena *arena;
    const fleet_place *place;
    const fleet_container *target;
    const char *reason; /* why exec will not do */
    int64_t deadline;
} fleet_ephemeral_need;

/* One of an earlier run that will last until the deadline, or NULL. */
hs_error *fleet_find_ephemeral(const fleet_ephemeral_need *need, const fleet_container **found);
/* Adds one, and waits until it runs. It has the rights of the target at most, unless --ptrace was
 * given. `uid` and `gid` may be -1. */
hs_error *fleet_add_ephemeral(const fleet_ephemeral_need *need, int64_t uid, int64_t gid,
                              const fleet_container **added);

#endif
