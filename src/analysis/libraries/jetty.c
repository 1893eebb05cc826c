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
};

HS_DEFINE_RULES(hs_jetty_rules, rules);
