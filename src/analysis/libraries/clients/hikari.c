/* HikariCP. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"com.zaxxer.", "", HS_ROLE_LIBRARY_CODE},
    {"HikariPool$PoolEntryCreator", "call", HS_ROLE_OPENS_CONNECTION},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"ConcurrentBag", "borrow", HS_POOL, .object = "HikariPool", .name = "poolName",
     .used = "connectionBag.sharedList", .limit = "config.maxPoolSize",
     .timeout = "connectionTimeout", .entries = "connectionBag.sharedList.*", .loan = "connection",
     .title = "HikariCP pool",
     .advice = "HikariCP's leakDetectionThreshold logs where each was borrowed."},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_hikari, rules, waits);
