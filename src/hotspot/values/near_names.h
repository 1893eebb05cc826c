/* The names that a user may have meant. */
#ifndef HS_HOTSPOT_VALUES_NEAR_NAMES_H
#define HS_HOTSPOT_VALUES_NEAR_NAMES_H

#include "base/arena.h"

#define HS_NEAR_NAME_LIMIT 8

/* Zero-initialise. It keeps the nearest, in order. */
typedef struct {
    struct {
        const char *name;
        size_t distance;
    } items[HS_NEAR_NAME_LIMIT];
    size_t count;
} hs_near_names;

/* Whether a name of that length is near enough for the difference to be a slip. */
static inline bool hs_is_slip(size_t distance, size_t length)
{
    return distance <= (size_t)1 + (length > 4) + (length > 12);
}

void hs_offer_name(hs_near_names *near, const char *name, size_t distance);
/* "a, b or c", of those that are at most `slack` further off than the nearest. */
const char *hs_list_near_names(hs_arena *arena, const hs_near_names *near, size_t slack);

#endif
