/* PostgreSQL's JDBC driver. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"org.postgresql.", "", HS_ROLE_LIBRARY_CODE},
    {"core.PGStream", "", HS_ROLE_AWAITS_REPLY},
    {"QueryExecutorImpl", "processNotifies", HS_ROLE_KEEPS_ALIVE},
    {"V3PGReplicationStream", "read", HS_ROLE_KEEPS_ALIVE},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"v3.QueryExecutorImpl", "processResults", .object = "v3.QueryExecutorImpl",
     .value = "pendingExecuteQueue.*.query.nativeQuery.nativeSql",
     .advice = "The database is the cause: look for a lock or a slow statement in pg_stat_activity."},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_postgresql, rules, waits);
