/* OkHttp. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"okhttp3.", "", HS_ROLE_LIBRARY_CODE},
    {"okio.", "", HS_ROLE_LIBRARY_CODE},
    {"RealCall", "getResponseWithInterceptorChain", HS_ROLE_AWAITS_REPLY},
    {"$AbstractSource", "read", HS_ROLE_AWAITS_REPLY},
    {"Http2Reader", "nextFrame", HS_ROLE_KEEPS_ALIVE},
    {"WebSocketReader", "processNextFrame", HS_ROLE_KEEPS_ALIVE},
    {"AsyncTimeout$Watchdog", "run", HS_ROLE_KEEPS_ALIVE},
    {"okhttp3.ConnectionPool", "lambda$new", HS_ROLE_AWAITS_WORK},
    {"ConnectionPool$1", "run", HS_ROLE_AWAITS_WORK},
    {"TaskRunner", "awaitTaskToRun", HS_ROLE_AWAITS_WORK},
    {"TaskRunner$RealBackend", "coordinatorWait", HS_ROLE_AWAITS_WORK},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"Http2Stream", "waitForIo", HS_SOCKET, .object = "Http2Stream",
     .name = "connection.hostname|connection.connectionName"},
    {"RealCall", "getResponseWithInterceptorChain", .object = "RealCall",
     .queued = "client.dispatcher.readyAsyncCalls", .timeout = "client.readTimeout|client.readTimeoutMillis"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_okhttp, rules, waits);
