/* The JDK's two HTTP clients, and its server. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"sun.net.www.", "", HS_ROLE_AWAITS_REPLY},
    {"HttpClientImpl", "send", HS_ROLE_AWAITS_REPLY},
    {"HttpClientImpl$SelectorManager", "run", HS_ROLE_EVENT_LOOP},
    {"ServerImpl$Dispatcher", "run", HS_ROLE_EVENT_LOOP},
    {"httpserver.Filter$Chain", "doFilter", HS_ROLE_SERVES_REQUEST},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"HttpClientImpl", "send", HS_SOCKET, .object = "ImmutableHttpRequest|HttpRequestImpl",
     .name = "uri.host", .port = "uri.port", .timeout = "timeout"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_jdk_http, rules, waits);
