/* A share of the time that some work may take, with a reserve for bursts. */
#ifndef HS_WATCH_ALLOWANCE_H
#define HS_WATCH_ALLOWANCE_H

#include "base/clock.h"

#include <stdbool.h>

typedef struct {
    int64_t per_mille;
    int64_t earned_at; /* when all that has been spent will have been earned */
} hs_allowance;

static inline void hs_spend(hs_allowance *allowance, int64_t cost)
{
    int64_t now = hs_now(), from = allowance->earned_at > now ? allowance->earned_at : now;
    allowance->earned_at = from + cost * 1000 / allowance->per_mille;
}

/* Whether no more than `reserve` has been spent in advance. */
static inline bool hs_can_spend(const hs_allowance *allowance, int64_t reserve)
{
    return (allowance->earned_at - hs_now()) / 1000 * allowance->per_mille <= reserve;
}

#endif
