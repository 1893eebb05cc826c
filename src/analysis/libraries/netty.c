/* Netty. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"EventLoop", "run", HS_ROLE_EVENT_LOOP},
    {"epoll.Native", "epollWait", HS_ROLE_LISTENS},
    {"epoll.Native", "epollBusyWait", HS_ROLE_LISTENS},
    {"SingleThreadEventExecutor", "takeTask", HS_ROLE_AWAITS_WORK},
    {"HashedWheelTimer$Worker", "waitForNextTick", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_netty_rules, rules);
