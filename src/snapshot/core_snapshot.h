/* Running queries on a core file. */
#ifndef HS_SNAPSHOT_CORE_SNAPSHOT_H
#define HS_SNAPSHOT_CORE_SNAPSHOT_H

#include "access/core/core_target.h"
#include "snapshot/query.h"

/* Close the snapshot whatever the outcome. */
hs_error *hs_open_core_snapshot(const char *path, const hs_core_options *options,
                                hs_snapshot *snapshot, hs_core_facts *facts);
hs_error *hs_query_core(hs_snapshot *snapshot, hs_query *query);

#endif
