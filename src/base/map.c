#include "base/map.h"

#include <string.h>

#define FIRST_CAPACITY 32

static bool grow(hs_arena *arena, hs_map *map, size_t capacity)
{
    hs_map grown = {.count = map->count, .capacity = capacity};
    grown.slots = hs_arena_array(arena, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *hs_map_slot_for(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
    return true;
}

void hs_map_reserve(hs_arena *arena, hs_map *map, uint32_t count)
{
    size_t capacity = FIRST_CAPACITY;
    while (capacity / 2 < count)
        capacity *= 2;
    if (capacity > map->capacity)
        grow(arena, map, capacity);
}

void *hs_map_put(hs_arena *arena, hs_map *map, uint64_t key, void *value)
{
    if (!value || (map->count * 2 >= map->capacity &&
                   !grow(arena, map, map->capacity ? map->capacity * 4 : FIRST_CAPACITY)))
        return NULL;
    struct hs_map_slot *slot = hs_map_slot_for(map, key);
    map->count += !slot->value;
    *slot = (struct hs_map_slot){key, value};
    return value;
}

uint64_t hs_hash(uint64_t hash, const void *data, size_t size)
{
    uint64_t word;
    const char *next = data;
    for (; size >= sizeof word; next += sizeof word, size -= sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hs_mix(hash, word);
    }
    for (word = size; size > 0; size--)
        word = word << 8 | (uint8_t)*next++;
    return hs_mix(hs_mix(hash, word), 0);
}

uint64_t hs_hash_text(uint64_t hash, const char *text)
{
    return text ? hs_hash(hash, text, strlen(text)) : hash;
}
