/* Akka's and Scala's copies of the ForkJoinPool. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"forkjoin.ForkJoinPool", "scan", HS_ROLE_AWAITS_WORK},
};

HS_DEFINE_RULES(hs_akka, rules);
