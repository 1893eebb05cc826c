/* c3p0. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"com.mchange.", "", HS_ROLE_LIBRARY_CODE},
    {"BasicResourcePool", "doAcquire", HS_ROLE_OPENS_CONNECTION},
    {"ThreadPoolAsynchronousRunner$PoolThread", "run", HS_ROLE_AWAITS_WORK},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"BasicResourcePool", "awaitAvailable", HS_POOL, .object = "BasicResourcePool",
     .name = "mgr.val$parentDataSourceIdentityToken", .used = "managed", .limit = "max",
     .entries = "managed.^", .loan = "physicalConnection", .title = "c3p0 pool",
     .advice = "With unreturnedConnectionTimeout and debugUnreturnedConnectionStackTraces, c3p0 logs "
               "where each was borrowed."},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_c3p0, rules, waits);
