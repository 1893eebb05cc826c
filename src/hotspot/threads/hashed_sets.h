/* The members of a ConcurrentHashMap's key set. The map's hashes outlast collections, so they serve
 * to read a part of it, or to find one member again. */
#ifndef HS_HOTSPOT_THREADS_HASHED_SETS_H
#define HS_HOTSPOT_THREADS_HASHED_SETS_H

#include "hotspot/vm/reader.h"

/* The hashes whose lowest bits are `value`. Zero stands for all. */
typedef struct {
    uint32_t mask, value;
} hs_hash_class;

static inline bool hs_is_in_hash_class(hs_hash_class class, uint32_t hash)
{
    return (hash & class.mask) == class.value;
}

typedef void hs_key_visitor(void *context, hs_address key, uint32_t hash);

/* `set` may be 0. False if it could not be read. */
bool hs_visit_key_set(hs_reader *reader, hs_address set, hs_hash_class wanted,
                      hs_key_visitor *visit, void *context);

#endif
