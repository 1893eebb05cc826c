#include "hotspot/values/map_keys.h"

#include "base/text.h"
#include "hotspot/values/object_values.h"

#include <errno.h>
#include <stdlib.h>

#define SMALL_MAP 1000

typedef struct {
    hs_reader *reader;
    const char *text;
    bool is_quoted, is_number;
    int64_t number;
    hs_map_lookup found;
    bool is_misled; /* by a key whose place in the order is not known */
} lookup;

static hs_value read_key(const lookup *state, hs_address key)
{
    hs_value_reader keys = {state->reader, .limits = {.string_length = strlen(state->text) + 2}};
    hs_value value = {0};
    hs_read_reference(&keys, &value, key);
    return value;
}

static bool try_entry(void *context, hs_address key, hs_address element)
{
    lookup *state = context;
    hs_value value = read_key(state, key);
    const char *text = value.kind == HS_VALUE_NULL ? "null" : value.text;
    if (!text || value.is_cut || value.kind == HS_VALUE_UNAVAILABLE || !hs_equal(text, state->text))
        return true;
    bool is_meant = (value.kind == HS_VALUE_STRING) == state->is_quoted;
    if (is_meant || !state->found.is_found)
        state->found = (hs_map_lookup){.is_found = true, .value = element};
    return !is_meant;
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

static int compare_key(void *context, hs_address key)
{
    lookup *state = context;
    hs_value value = read_key(state, key);
    if (value.kind == HS_VALUE_INTEGER && state->is_number) {
        int64_t other = strtoll(value.text, NULL, 10);
        return (state->number > other) - (state->number < other);
    }
    /* Beyond ASCII, the order of UTF-8 is not quite Java's. */
    state->is_misled |= value.kind != HS_VALUE_STRING || !is_ascii(state->text);
    return state->is_misled ? 0 : strcmp(state->text, value.text);
}

/* String.hashCode, which goes by UTF-16. */
static uint32_t hash_of_string(const char *text)
{
    uint32_t hash = 0;
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = hs_decode_character(&text, end);
        if (character > 0xffff) {
            hash = 31 * hash + 0xd800 + ((character - 0x10000) >> 10);
            character = 0xdc00 + (character & 0x3ff);
        }
        hash = 31 * hash + character;
    }
    return hash;
}

/* Going through all of a large map would make the pause long, so a string or a whole number is
 * sought only where the map itself would seek it. */
hs_map_lookup hs_look_up_key(hs_reader *reader, const hs_collection *map, const char *text,
                             bool is_quoted, uint64_t step_limit)
{
    char *end;
    errno = 0;
    lookup state = {reader, text, is_quoted, .number = strtoll(text, &end, 10)};
    state.is_number = *text && !*end && !errno;
    uint64_t bits = (uint64_t)state.number;
    /* As a String, an Integer and a Long. */
    hs_key_guide guide = {{hash_of_string(text), (uint32_t)bits, (uint32_t)(bits ^ bits >> 32)},
                          state.is_number ? 3 : 1,
                          compare_key};
    hs_traversal_end outcome = HS_TRAVERSAL_CUT;
    if (hs_collection_size(reader, map, 0, &(bool){false}) > SMALL_MAP)
        outcome = hs_visit_near_key(reader, map, &guide, try_entry, &state);
    bool is_absent =
        outcome == HS_TRAVERSAL_WHOLE && !state.is_misled && (is_quoted || state.is_number);
    if (!state.found.is_found && !is_absent)
        outcome = hs_visit_elements(reader, map, step_limit, try_entry, &state);
    state.found.end = outcome;
    return state.found;
}
