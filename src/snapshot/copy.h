/* Walking a copy of the JVM's pages, so that it can be released before the walk.
 *
 * The copy is made in one freeze, and nothing else is read: the result is that of a walk while
 * frozen, or the copy is found wanting. */
#ifndef HS_SNAPSHOT_COPY_H
#define HS_SNAPSHOT_COPY_H

#include "query/reading.h"

/* What the rehearsal saw. Zero-initialise, and free the arena. */
typedef struct {
    hs_arena arena;
    hs_map postures; /* only the keys count */
    uint64_t epoch;
} hs_copy_plan;

/* While it runs, once the threads have been read. */
void hs_plan_copy(hs_reading *reading, const hs_process *process, hs_copy_plan *plan);
/* While frozen: adds the pages of the threads that have moved since. False if too much has changed,
 * so that the walk may as well be done now. */
bool hs_complete_copy(hs_reading *reading, const hs_copy_plan *plan, int64_t deadline);
/* After the release, as hs_read_threads. False if that needed a page that the copy lacks. */
bool hs_read_copy(hs_reading *reading);

#endif
