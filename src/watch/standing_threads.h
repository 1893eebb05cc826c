/* Notices a thread that comes to stand somewhere other than in a wait for work. Only the stacks of
 * those that have run are walked, so this costs little however many threads there are. */
#ifndef HS_WATCH_STANDING_THREADS_H
#define HS_WATCH_STANDING_THREADS_H

#include "snapshot/snapshot.h"
#include "watch/thread_table.h"

/* Whether, since the last probe, such a wait has reached an age at which it may be a finding. */
bool hs_has_wait_come_of_age(hs_thread_table *table, hs_snapshot *snapshot, hs_arena *results,
                             int64_t stuck_after);

#endif
