#include "hotspot/vm/layout.h"

#include "hotspot/vm/tables.h"

#include <stdio.h>

#define SIZE_LIMIT 4096
#define LARGE_SIZE_LIMIT ((uint64_t)1 << 20)
#define Z_NAME_SIZE 96

typedef struct {
    const hs_tables *tables;
    hs_arena *arena;
    const char **missing; /* of the group that is being filled */
    bool spells_z_as_x;
    char respelled[Z_NAME_SIZE];
} lookup;

static const char *spell(lookup *state, const char *names)
{
    if (!state->spells_z_as_x)
        return names;
    snprintf(state->respelled, sizeof state->respelled, "%s", names);
    for (char *z = state->respelled; (z = strchr(z, 'Z'));)
        *z = 'X';
    return state->respelled;
}

static void note_missing(lookup *state, const char *names)
{
    if (*state->missing)
        return;
    names = spell(state, names);
    *state->missing = hs_arena_format(state->arena, "%.*s", (int)strcspn(names, "|"), names);
}

static hs_field optional_field(lookup *state, const char *names)
{
    return hs_tables_field(state->tables, spell(state, names));
}

static hs_field needed_field(lookup *state, const char *names)
{
    hs_field field = optional_field(state, names);
    if (!field.exists)
        note_missing(state, names);
    return field;
}

static uint64_t optional_size(lookup *state, const char *names)
{
    return hs_tables_size(state->tables, spell(state, names));
}

static uint64_t needed_size(lookup *state, const char *names, uint64_t limit)
{
    uint64_t size = optional_size(state, names);
    if (size == 0 || size > limit)
        note_missing(state, names);
    return size;
}

static uint64_t optional_constant(lookup *state, const char *names, uint64_t otherwise)
{
    return (uint64_t)hs_tables_constant(state->tables, spell(state, names), (int64_t)otherwise);
}

static uint64_t needed_constant(lookup *state, const char *names)
{
    int64_t value = hs_tables_constant(state->tables, spell(state, names), INT64_MIN);
    if (value != INT64_MIN)
        return (uint64_t)value;
    note_missing(state, names);
    return 0;
}

#define FIND_FIELD(names) needed_field(state, names)
#define FIND_OPTIONAL_FIELD(names) optional_field(state, names)
#define FIND_SIZE(names) needed_size(state, names, SIZE_LIMIT)
#define FIND_LARGE_SIZE(names) needed_size(state, names, LARGE_SIZE_LIMIT)
#define FIND_OPTIONAL_SIZE(names) optional_size(state, names)
#define FIND_CONSTANT(names) needed_constant(state, names)
#define FIND_OPTIONAL_CONSTANT(names, otherwise) optional_constant(state, names, otherwise)

#define FILL_ROW(kind, member, ...) group->member = FIND_##kind(__VA_ARGS__);
#define FILL_GROUP(member, ROWS)                                                                   \
    {                                                                                              \
        __typeof__(layout->member) *group = &layout->member;                                       \
        state->missing = &group->missing;                                                          \
        ROWS(FILL_ROW)                                                                             \
    }

static void fill_top_level(lookup *state, hs_layout *group)
{
    state->missing = &group->missing;
    HS_TOP_LEVEL_ROWS(FILL_ROW)
}

static void fill_groups(lookup *state, hs_layout *layout)
{
    HS_LAYOUT_GROUPS(FILL_GROUP);
}

static void fill_z_groups(lookup *state, hs_z_layout *layout)
{
    HS_Z_LAYOUT_GROUPS(FILL_GROUP);
}

/* Releases have had two ways for each of these. Either is optional, but one is needed; the newer
 * one is named. */
static const char *find_missing_for_compiled_code(const hs_layout *layout)
{
    if (!layout->code_heap.exists && !layout->code_heaps.exists)
        return "CodeCache::_heaps";
    if (!layout->oop_map_offset.exists &&
        !(layout->oop_map_set_items.exists && layout->oop_map_data.exists))
        return "ImmutableOopMapPair::_oopmap_offset";
    if (layout->blob_mutable_data.exists)
        return layout->blob_relocation_size.exists ? NULL : "CodeBlob::_relocation_size";
    return layout->nmethod_metadata.exists ? NULL : "CodeBlob::_mutable_data";
}

static void fill(const hs_tables *tables, hs_arena *arena, hs_layout *layout)
{
    lookup state = {.tables = tables, .arena = arena};
    *layout = (hs_layout){.table_names = tables->names};
    fill_top_level(&state, layout);
    fill_groups(&state, layout);
    fill_z_groups(&state, &layout->z);
    state.spells_z_as_x = true;
    fill_z_groups(&state, &layout->x);
    /* One of the two kinds of thread list is needed. */
    if (!layout->missing && !layout->thread_next.exists)
        layout->missing = layout->threads_list.missing;
    layout->missing_for_compiled_code = find_missing_for_compiled_code(layout);
}

hs_error *hs_layout_read(hs_memory *memory, hs_arena *arena, hs_layout *layout)
{
    hs_tables tables;
    hs_error *error = hs_tables_read(memory, &tables);
    if (!error)
        fill(&tables, arena, layout);
    hs_tables_free(&tables);
    return error;
}
