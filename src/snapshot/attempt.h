/* One try at reading a process at one instant: a rehearsal, a freeze, and the checks of both. */
#ifndef HS_SNAPSHOT_ATTEMPT_H
#define HS_SNAPSHOT_ATTEMPT_H

#include "snapshot/sleepers.h"

/* Each shortens the pause, and is a way for the attempt to fail. */
typedef struct {
    hs_sleep_plan sleep;
    bool reads_ahead;       /* sleepers are walked before the pause */
    bool checks_afterwards; /* that they slept is proved after the release, if they seem quiet */
    bool reads_copy;        /* the others are walked after the release */
    bool reads_late;        /* and the constants for that are read then too */
    int64_t limit;          /* on the pause; or 0 */
} hs_tactics;

typedef enum {
    HS_ATTEMPT_READ,
    HS_ATTEMPT_CUT_SHORT, /* what was read is of one instant, but the limit left no time for all */
    HS_ATTEMPT_DENIED,    /* the snapshot has the reason */
    HS_ATTEMPT_LATE,
    HS_ATTEMPT_COLLECTED,     /* objects have moved, or are moving */
    HS_ATTEMPT_SLEEPER_WOKE,  /* perhaps only after the release */
    HS_ATTEMPT_SLEEPERS_STIR, /* they keep waking by themselves; `restless_runs` is lowered */
    HS_ATTEMPT_COPY_LACKS_PAGE,
} hs_attempt_outcome;

hs_error *hs_attempt_reading(hs_snapshot *snapshot, hs_query *query, hs_tactics *tactics,
                             hs_attempt_outcome *outcome);
/* Instead, for a JVM that may not be stopped. The query gets two looks, and can trust what both
 * agree on. */
void hs_read_running(hs_snapshot *snapshot, hs_query *query);

#endif
