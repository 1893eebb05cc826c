/* JBoss Threads, the pool of Undertow and Quarkus. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"EnhancedQueueExecutor$ThreadBody", "run", HS_ROLE_POOL_WORKER},
    {"EnhancedQueueExecutor$ThreadBody", "run", HS_ROLE_AWAITS_WORK},
    {"EnhancedQueueExecutor$PoolThreadNode", "park", HS_ROLE_AWAITS_WORK},
    {"nio.WorkerThread", "run", HS_ROLE_EVENT_LOOP},
    {"Connectors", "executeRootHandler", HS_ROLE_SERVES_REQUEST},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"EnhancedQueueExecutor$ThreadBody", "run", HS_EXECUTOR, .object = "EnhancedQueueExecutor",
     .tasks = "head.next+.task"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_jboss_threads, rules, waits);
