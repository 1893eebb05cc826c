/* Guava's cache and futures, and Caffeine, whose loader holds a monitor of its map. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"com.github.benmanes.", "", HS_ROLE_LIBRARY_CODE},
    {"LocalCache$Segment", "waitForLoadingValue", HS_ROLE_AWAITS_LOAD},
    {"LocalCache$LoadingValueReference", "loadFuture", HS_ROLE_LOADS},
    {"LocalCache$LoadingValueReference", "loadFuture", HS_ROLE_COMPLETES},
    {"LocalCache", "doComputeIfAbsent", HS_ROLE_LOADS},
    {"TrustedListenableFutureTask", "run", HS_ROLE_COMPLETES},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"AbstractFuture", "get", HS_FUTURE, .object = "AbstractFuture"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_caches, rules, waits);
