/* Tells a thread that spins from one that is merely busy. */
#ifndef HS_WAITS_SPIN_WATCH_H
#define HS_WAITS_SPIN_WATCH_H

#include "snapshot/snapshot.h"

/* A thread that never waits of its own accord still sleeps at each safepoint. */
#define HS_SLEEPS_ALLOWED 2
#define HS_SLEEPS_PER_COLLECTION 4

/* Whether a thread of the application's has wanted a processor all the time. */
bool hs_has_busy_threads(const hs_dump *dump);
/* Sets the `cpu_use` of those. In the second half of `duration` it samples the threads that run.
 * `snapshot` has only its limit set, and the caller closes it. */
void hs_watch_busy_threads(const hs_process *process, hs_snapshot *snapshot, int64_t duration,
                           hs_dump *dump);

#endif
