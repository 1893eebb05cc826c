/* JBoss Threads, the pool of Undertow and Quarkus. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"EnhancedQueueExecutor$ThreadBody", "run", HS_ROLE_POOL_WORKER},
    {"EnhancedQueueExecutor$ThreadBody", "run", HS_ROLE_AWAITS_WORK},
    {"EnhancedQueueExecutor$PoolThreadNode", "park", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_jboss_threads_rules, rules);
