/* HikariCP. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"ConcurrentBag", "borrow", HS_ROLE_BORROWS},
};

HS_DEFINE_RULES(hs_hikari_rules, rules);
