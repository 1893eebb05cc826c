/* The LMAX Disruptor, which Log4j's asynchronous loggers use. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"WaitStrategy", "waitFor", HS_ROLE_AWAITS_WORK},
    {"WaitStrategy", "applyWaitMethod", HS_ROLE_AWAITS_WORK},
    {"com.lmax.", "", HS_ROLE_LIBRARY_CODE},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"ProducerSequencer", "next", HS_FULL_QUEUE, .object = "ProducerSequencer",
     .used = "bufferSize", .limit = "bufferSize"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_disruptor, rules, waits);
