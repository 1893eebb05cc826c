/* Running queries through the JDK's debug server, which keeps its JVM stopped. */
#ifndef HS_SNAPSHOT_DEBUGD_SNAPSHOT_H
#define HS_SNAPSHOT_DEBUGD_SNAPSHOT_H

#include "snapshot/query.h"

/* `timeout` is for each answer. Close the snapshot whatever the outcome. */
hs_error *hs_open_debugd_snapshot(const char *address, int64_t timeout, const char *sysroot,
                                  hs_snapshot *snapshot);
/* Once the connection has failed, so does every later query. */
hs_error *hs_query_debugd(hs_snapshot *snapshot, hs_query *query);

#endif
