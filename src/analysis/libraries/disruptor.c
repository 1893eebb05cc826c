/* The LMAX Disruptor, which Log4j's asynchronous loggers use. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"TimeoutBlockingWaitStrategy", "waitFor", HS_ROLE_AWAITS_WORK},
    {".BlockingWaitStrategy", "waitFor", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_disruptor_rules, rules);
