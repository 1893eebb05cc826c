/* Apache Commons Pool, which is under DBCP and Jedis; and Tomcat's copy of it. */
#include "analysis/libraries.h"

#define POOL                                                                                       \
    .object = "GenericObjectPool", .name = "objectName._canonicalName", .used = "allObjects",      \
    .limit = "maxTotal", .timeout = "maxWaitDuration|maxWaitMillis", .entries = "allObjects.*",    \
    .loan = "object", .title = "Commons pool",                                                     \
    .advice =                                                                                      \
        "With logAbandoned and removeAbandonedOnBorrow, the pool logs where each was borrowed."

static const hs_rule rules[] = {
    {"GenericObjectPool", "create", HS_ROLE_OPENS_CONNECTION},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"pool2.impl.LinkedBlockingDeque", "takeFirst", HS_POOL, POOL},
    {"pool2.impl.LinkedBlockingDeque", "pollFirst", HS_POOL, POOL},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_commons_pool, rules, waits);
