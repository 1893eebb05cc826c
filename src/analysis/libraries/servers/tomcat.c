/* Apache Tomcat. Its pool is a ThreadPoolExecutor by name, so the JDK's rows cover that. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"org.apache.catalina.", "", HS_ROLE_SERVER_CODE},
    {"org.apache.coyote.", "", HS_ROLE_SERVER_CODE},
    {"org.apache.tomcat.", "", HS_ROLE_SERVER_CODE},
    {"org.apache.juli.", "", HS_ROLE_SERVER_CODE},
    {"jni.Socket", "accept", HS_ROLE_LISTENS},
    {"jni.Poll", "poll", HS_ROLE_LISTENS},
    {"threads.TaskQueue", "", HS_ROLE_AWAITS_WORK},
    {"StandardServer", "await", HS_ROLE_AWAITS_WORK},
    {"CoyoteAdapter", "service", HS_ROLE_SERVES_REQUEST},
    {"net.NioEndpoint", "serverSocketAccept", HS_ROLE_ACCEPTS_FOR_POLLER},
    {"net.Acceptor", "run", HS_ROLE_ACCEPTS},
    {"NioEndpoint$Acceptor", "run", HS_ROLE_ACCEPTS},
    {"threads.LimitLatch", "countUpOrAwait", HS_ROLE_AWAITS_ROOM_TO_ACCEPT},
    {"NioEndpoint$Poller", "run", HS_ROLE_POLLS_FOR_ACCEPTOR},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"CoyoteAdapter", "service", HS_REQUEST, .object = "coyote.Request", .value = "uriMB.strValue",
     .began_ms = "startTime", .began_ns = "startTimeNanos", .sent = "response.committed|response.commited"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_tomcat, rules, waits);
