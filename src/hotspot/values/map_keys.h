/* Finding the entry of a map by the text of its key: a string, a number, a constant or a class. */
#ifndef HS_HOTSPOT_VALUES_MAP_KEYS_H
#define HS_HOTSPOT_VALUES_MAP_KEYS_H

#include "hotspot/values/collections.h"

typedef struct {
    bool is_found;
    hs_address value;
    hs_traversal_end end; /* of the search, if it has found nothing */
} hs_map_lookup;

/* If two keys have that text, `is_quoted` chooses the string. */
hs_map_lookup hs_look_up_key(hs_reader *reader, const hs_collection *map, const char *text,
                             bool is_quoted, uint64_t step_limit);

#endif
