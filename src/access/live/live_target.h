/* A running process as a target. */
#ifndef HS_ACCESS_LIVE_LIVE_TARGET_H
#define HS_ACCESS_LIVE_LIVE_TARGET_H

#include "access/live/live_threads.h"

/* Opens its memory and mappings without disturbing it. `process` must outlive the target. */
hs_error *hs_live_open(const hs_process *process, hs_target **target);

#endif
