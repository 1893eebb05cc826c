/* A bin is a chain of Nodes; or a TreeBin, which has no key and leads to such a chain; or, during a
 * resize, a ForwardingNode to the larger table.
 *
 * It is read level by level, each in order of address, so that no page is read twice for one. Each
 * object is fetched after the pointer to it, so the map may change meanwhile, as it may under the
 * JDK's own iterators. */
#include "hotspot/threads/hashed_sets.h"

#include "base/clock.h"
#include "base/sort.h"
#include "hotspot/heap/objects.h"

#define MEMBER_LIMIT ((size_t)32 << 20)
#define CHAIN_LIMIT 4096 /* a longer one is a loop, as when nodes were moved under us */
#define RESIZE_LIMIT 32
#define BATCH_SIZE 1024
#define NODE_SIZE 48 /* how much of each is fetched ahead */
#define MAP "java.util.concurrent.ConcurrentHashMap"

static const hs_java_field set_map = HS_FIELD(MAP "$CollectionView", "map"),
                           map_table = HS_FIELD(MAP, "table"),
                           node_hash = HS_FIELD(MAP "$Node", "hash"),
                           node_key = HS_FIELD(MAP "$Node", "key"),
                           node_next = HS_FIELD(MAP "$Node", "next"),
                           tree_first = HS_FIELD(MAP "$TreeBin", "first"),
                           next_table = HS_FIELD(MAP "$ForwardingNode", "nextTable");

typedef struct {
    hs_address address;
    hs_hash_class bin;
} node;

typedef struct {
    hs_reader *reader;
    hs_arena arena;
    hs_hash_class wanted;
    hs_key_visitor *visit;
    void *context;
    HS_LIST(node) nodes;
    hs_address table;
    int resizes;
} traversal;

static bool add_bins(traversal *state, hs_address table)
{
    hs_reader *reader = state->reader;
    hs_array bins;
    state->table = table;
    hs_fetch_objects(reader, &table, 1, NODE_SIZE);
    if (!hs_read_array(reader, table, &bins) || bins.descriptor != 'L' || !bins.length ||
        bins.length > MEMBER_LIMIT || state->nodes.count >= MEMBER_LIMIT)
        return !table;
    uint32_t mask = (uint32_t)bins.length - 1;
    uint64_t first = state->wanted.value & mask, step = (uint64_t)(state->wanted.mask & mask) + 1;
    uint64_t last = bins.length - step + first;
    hs_memory_want(&reader->vm->memory, bins.elements + (first << bins.element_shift),
                   (last - first + 1) << bins.element_shift);
    hs_memory_fetch(&reader->vm->memory);
    for (uint64_t i = first; i < bins.length; i += step) {
        hs_address head = hs_load_oop(reader, bins.elements + (i << bins.element_shift));
        if (head && !HS_PUSH(&state->arena, state->nodes, (node){head, {mask, (uint32_t)i}}))
            return false;
    }
    return true;
}

/* One whose hash is of another bin has taken the place of a node that was moved. */
static bool read_node(traversal *state, node here)
{
    hs_reader *reader = state->reader;
    hs_address key = hs_reference_field(reader, here.address, &node_key);
    hs_address next = hs_reference_field(reader, here.address, key ? &node_next : &tree_first);
    if (next)
        HS_PUSH(&state->arena, state->nodes, (node){next, here.bin});
    if (key) {
        uint32_t hash = (uint32_t)hs_integer_field(reader, here.address, &node_hash, 4, 0);
        if (hs_is_in_hash_class(state->wanted, hash))
            state->visit(state->context, key, hash);
        return hs_is_in_hash_class(here.bin, hash);
    }
    hs_address larger = hs_reference_field(reader, here.address, &next_table);
    if (larger && larger != state->table && state->resizes++ < RESIZE_LIMIT)
        return add_bins(state, larger);
    return hs_field_slot(reader, here.address, &node_key);
}

static bool read_levels(traversal *state)
{
    hs_memory *memory = &state->reader->vm->memory;
    bool is_whole = true;
    for (size_t start = 0, level = 0, end; start < (end = state->nodes.count) && end < MEMBER_LIMIT;
         start = end) {
        if (++level > CHAIN_LIMIT)
            return false;
        hs_sort_by_key(state->nodes.items + start, end - start, sizeof(node));
        for (size_t first = start; first < end; first += BATCH_SIZE) {
            size_t last = end - first < BATCH_SIZE ? end : first + BATCH_SIZE;
            if (hs_now() > state->reader->deadline)
                return false;
            for (size_t i = first; i < last; i++)
                hs_memory_want(memory, state->nodes.items[i].address, NODE_SIZE);
            hs_memory_fetch(memory);
            for (size_t i = first; i < last; i++)
                is_whole &= read_node(state, state->nodes.items[i]);
        }
    }
    return is_whole && state->nodes.count < MEMBER_LIMIT && !state->arena.failed;
}

bool hs_visit_key_set(hs_reader *reader, hs_address set, hs_hash_class wanted,
                      hs_key_visitor *visit, void *context)
{
    if (!set)
        return true;
    traversal state = {reader, .wanted = wanted, .visit = visit, .context = context};
    hs_address map = hs_fetch_reference_field(reader, set, &set_map);
    bool is_whole = add_bins(&state, hs_fetch_reference_field(reader, map, &map_table)) &&
                    hs_field_slot(reader, map, &map_table);
    is_whole &= read_levels(&state);
    hs_arena_free(&state.arena);
    return is_whole;
}
