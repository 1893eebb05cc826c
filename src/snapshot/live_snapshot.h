/* Running a query on a live JVM, with no help from it. */
#ifndef HS_SNAPSHOT_LIVE_SNAPSHOT_H
#define HS_SNAPSHOT_LIVE_SNAPSHOT_H

#include "proc/process.h"
#include "snapshot/query.h"

/* Its libraries and threads come and go, so each query gets a snapshot of its own. Close it
 * whatever the outcome. */
hs_error *hs_open_live_snapshot(const hs_process *process, hs_snapshot *snapshot);
hs_error *hs_query_live(hs_snapshot *snapshot, hs_query *query);

#endif
