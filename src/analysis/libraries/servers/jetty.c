/* Eclipse Jetty. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"org.eclipse.jetty.", "", HS_ROLE_SERVER_CODE},
    {"QueuedThreadPool$Runner", "run", HS_ROLE_POOL_WORKER},
    {"QueuedThreadPool", "runJob", HS_ROLE_POOL_WORKER},
    {"QueuedThreadPool$Runner", "idleJobPoll", HS_ROLE_AWAITS_WORK},
    {"QueuedThreadPool", "idleJobPoll", HS_ROLE_AWAITS_WORK},
    {"QueuedThreadPool", "join", HS_ROLE_AWAITS_WORK},
    {"$ReservedThread", "reservedWait", HS_ROLE_AWAITS_WORK},
    {"$ReservedThread", "waitForTask", HS_ROLE_AWAITS_WORK},
    {"HttpChannel", "handle", HS_ROLE_SERVES_REQUEST},
    {"HttpChannelState$HandlerInvoker", "run", HS_ROLE_SERVES_REQUEST},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"QueuedThreadPool$Runner", "run", HS_EXECUTOR, .object = "QueuedThreadPool", .name = "_name",
     .used = "_threads", .limit = "_maxThreads", .queued = "_jobs._size"},
    {"HttpChannel", "handle", HS_REQUEST, .object = "server.HttpChannel", .value = "_request._originalURI",
     .began_ms = "_request._timeStamp", .sent = "_written"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_jetty, rules, waits);
