/* Apache Kafka's clients. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"AbstractCoordinator$HeartbeatThread", "run", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_kafka, rules);
