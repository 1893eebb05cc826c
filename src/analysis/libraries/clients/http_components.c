/* Apache HttpClient 4 and 5. */
#include "analysis/libraries.h"

/* The limit that is met is nearly always that for one route, which is 2 or 5 unless it is set. */
#define POOL                                                                                       \
    .used = "leased", .limit = "defaultMaxPerRoute", .entries = "leased.*", .loan = "",            \
    .title = "HttpClient pool",                                                                    \
    .advice = "A response keeps its connection until it is closed, or read to its end."

static const hs_rule rules[] = {
    {"HttpRequestExecutor", "execute", HS_ROLE_AWAITS_REPLY},
    {"ClientConnectionOperator", "connect", HS_ROLE_AWAITS_REPLY},
    {"impl.io.SessionInputBufferImpl", "fillBuffer", HS_ROLE_AWAITS_REPLY},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"AbstractConnPool", "getPoolEntryBlocking", HS_POOL, .object = "AbstractConnPool",
     .name = "pending.0.val$route.targetHost.hostname", .port = "pending.0.val$route.targetHost.port", POOL},
    {"StrictConnPool$1", "get", HS_POOL, .object = "StrictConnPool",
     .name = "pendingRequests.0.route.targetHost.host.name|pendingRequests.0.route.targetHost.hostname",
     .port = "pendingRequests.0.route.targetHost.host.port|pendingRequests.0.route.targetHost.port", POOL},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_http_components, rules, waits);
