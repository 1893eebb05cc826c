/* Numbers as a person wants to read them, whatever the caller's locale. */
#ifndef HS_BASE_QUANTITIES_H
#define HS_BASE_QUANTITIES_H

#include <stdint.h>

typedef struct {
    char text[48];
} hs_quantity;

/* None of these takes a negative number. */
hs_quantity hs_size_text(int64_t bytes);              /* "1.5 GiB" */
hs_quantity hs_count_text(int64_t count);             /* "12,345", "2.1 million" */
hs_quantity hs_duration_text(double seconds);         /* "40 ms", "3 h 12 min" */
hs_quantity hs_share_text(double part, double whole); /* "87%", "0.3%" */

#endif
