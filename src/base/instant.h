/* Moments in time, as milliseconds since the epoch. */
#ifndef HS_BASE_INSTANT_H
#define HS_BASE_INSTANT_H

#include "base/clock.h"

static inline int64_t hs_instant_now(void)
{
    return hs_clock(CLOCK_REALTIME) / HS_MILLISECOND;
}

/* From the start of `text`: RFC 3339, as in 2026-01-31T17:00:00.5+09:00. Gives -1 otherwise. */
int64_t hs_parse_instant(const char *text);

/* RFC 3339, in UTC. */
typedef struct {
    char text[48];
} hs_instant_text;
hs_instant_text hs_format_instant(int64_t instant);

#endif
