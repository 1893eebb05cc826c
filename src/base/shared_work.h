/* A long row of short steps, of which a second thread takes some if a processor is idle. */
#ifndef HS_BASE_SHARED_WORK_H
#define HS_BASE_SHARED_WORK_H

#include <stddef.h>

typedef void hs_work_step(void *context, size_t index);

/* Calls `step` for each index below `count`, from any thread and in any order, and returns when all
 * are done. `step_time` is a guess in nanoseconds, which tells whether a thread repays its start.
 */
void hs_share_work(hs_work_step *step, void *context, size_t count, size_t step_time);

#endif
