/* Names that mean the same in any library. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"", "awaitShutdown", HS_ROLE_AWAITS_WORK},
    {"", "waitForShutdown", HS_ROLE_KEEPS_ALIVE},
    {"", "blockUntilShutdown", HS_ROLE_KEEPS_ALIVE},
    {"", "awaitStop", HS_ROLE_KEEPS_ALIVE},
    {"Server", "awaitTermination", HS_ROLE_KEEPS_ALIVE},
    {"ServerImpl", "awaitTermination", HS_ROLE_KEEPS_ALIVE},
    {"Server", "join", HS_ROLE_KEEPS_ALIVE},
    {"", "receive", HS_ROLE_RECEIVES},
    {"", "consume", HS_ROLE_RECEIVES},
    {"", "listen", HS_ROLE_RECEIVES},
    {"", "subscribe", HS_ROLE_RECEIVES},
    {"", "dequeue", HS_ROLE_RECEIVES},
    {"", "nextMessage", HS_ROLE_RECEIVES},
    {"", "readMessage", HS_ROLE_RECEIVES},
    {"", "readCommand", HS_ROLE_RECEIVES},
    {"", "readLoop", HS_ROLE_RECEIVES},
    {"", "watch", HS_ROLE_RECEIVES},
    {"", "blockingAwait", HS_ROLE_RECEIVES},
    {"", "blockingSubscribe", HS_ROLE_RECEIVES},
    {"", "blockLast", HS_ROLE_RECEIVES},
    {"Consumer", "poll", HS_ROLE_RECEIVES},
    {"", "poll", HS_ROLE_POLLS_PEER},
    {"", "longPoll", HS_ROLE_POLLS_PEER},
    {"", "watch", HS_ROLE_POLLS_PEER},
    {"", "receiveMessage", HS_ROLE_POLLS_PEER},
    {"Poller", "", HS_ROLE_POLLS_PEER},
    {"Watcher", "", HS_ROLE_POLLS_PEER},
    {"Servlet", "service", HS_ROLE_SERVES_REQUEST},
    {"Statement", "execute", HS_ROLE_AWAITS_REPLY},
    {"Statement", "execute", HS_ROLE_RUNS_STATEMENT},
    {"Connection", "commit", HS_ROLE_AWAITS_REPLY},
    {"Driver", "connect", HS_ROLE_AWAITS_REPLY},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"", "getConnection", .kind = HS_POOL},
    {"", "borrow", .kind = HS_POOL},
    {"Pool", "acquire", .kind = HS_POOL},
    {"Pool", "lease", .kind = HS_POOL},
    {"Pool", "checkout", .kind = HS_POOL},
    {"Future", "get", .kind = HS_FUTURE, .object = "Future"},
    {"Statement", "execute", .object = "Statement",
     .value = "sql|sqlQuery|sqlCommand|originalSql|query.originalSql"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_any_library, rules, waits);
