/* Quarkus. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"ApplicationLifecycleManager", "waitForExit", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_quarkus, rules);
