/* Tells a thread that spins from one that is merely busy. */
#ifndef HS_WAITS_SPIN_WATCH_H
#define HS_WAITS_SPIN_WATCH_H

#include "model/dump.h"
#include "proc/process.h"

/* Whether a thread of the application's has wanted a processor all the time. */
bool hs_has_busy_threads(const hs_dump *dump);
/* Sets the `cpu_use` of those. In the second half of `duration` it samples the threads that run. */
void hs_watch_busy_threads(const hs_process *process, int64_t duration, hs_dump *dump);

#endif
