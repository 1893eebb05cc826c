/* A hash table from 64-bit keys to pointers, which lives in an arena. */
#ifndef HS_BASE_MAP_H
#define HS_BASE_MAP_H

#include "base/arena.h"

/* Zero-initialise. */
typedef struct {
    struct hs_map_slot {
        uint64_t key;
        void *value;
    } * slots;
    size_t count, capacity;
} hs_map;

static inline struct hs_map_slot *hs_map_slot_for(const hs_map *map, uint64_t key)
{
    size_t index = (size_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; index++) {
        struct hs_map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

static inline void *hs_map_get(const hs_map *map, uint64_t key)
{
    return map->count ? hs_map_slot_for(map, key)->value : NULL;
}

/* Returns `value`, or NULL when it is NULL or memory runs out. */
void *hs_map_put(hs_arena *arena, hs_map *map, uint64_t key, void *value);
/* Makes room for `count` entries in all, which spares the copying as it grows. */
void hs_map_reserve(hs_arena *arena, hs_map *map, uint32_t count);

#define HS_HASH_START UINT64_C(0xcbf29ce484222325)
/* Continues `hash` over more bytes. Not for secrets. */
uint64_t hs_hash(uint64_t hash, const void *data, size_t size);
/* `text` may be NULL. */
uint64_t hs_hash_text(uint64_t hash, const char *text);

/* `hash` may be a plain number too: like changes to both do not cancel out. */
static inline uint64_t hs_mix(uint64_t hash, uint64_t value)
{
    hash = (hash * UINT64_C(0xff51afd7ed558ccd) ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

#endif
