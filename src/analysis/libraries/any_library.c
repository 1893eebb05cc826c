/* Names of methods that mean the same in any class. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"", "awaitShutdown", HS_ROLE_AWAITS_WORK},
    {"", "borrowObject", HS_ROLE_BORROWS},
    {"", "borrowConnection", HS_ROLE_BORROWS},
    {"", "getConnection", HS_ROLE_BORROWS},
};

HS_DEFINE_RULES(hs_any_library_rules, rules);
