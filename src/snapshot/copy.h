/* Reading a copy of the JVM's pages, so that it can be released before the query runs.
 *
 * The copy is made in one freeze, and nothing else is read that can change: the result is that of
 * reading while frozen, or the copy is found wanting. */
#ifndef HS_SNAPSHOT_COPY_H
#define HS_SNAPSHOT_COPY_H

#include "snapshot/query.h"

/* What the rehearsal saw. Zero-initialise, and free the arena. */
typedef struct {
    hs_arena arena;
    hs_map fingerprints; /* of the threads that stood still; only the keys count */
    uint64_t epoch;
    uint64_t emptyings; /* of the cache: set it before the rehearsal */
} hs_copy_plan;

/* While it runs, after the rehearsal. */
void hs_plan_copy(hs_snapshot *snapshot, hs_copy_plan *plan);
/* While frozen: adds the pages of the threads that have moved since, and puts those threads first.
 * False if too much has changed, so that the query may as well read now. */
bool hs_complete_copy(hs_snapshot *snapshot, hs_query *query, const hs_copy_plan *plan,
                      int64_t deadline);
/* Whether constants are likely to hold until the copy has been read, and that can be proved. */
bool hs_can_read_late(const hs_snapshot *snapshot);
/* After the release. False if the query needed a page that the copy lacks, or read one too late. */
bool hs_read_copy(hs_snapshot *snapshot, hs_query *query);

#endif
