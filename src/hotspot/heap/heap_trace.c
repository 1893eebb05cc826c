/* The search goes breadth first, and marks what it has reached in a bitmap of its own. The threads
 * and the classes' mirrors are sure roots. The words of stacks are taken as roots too, without
 * their oop maps, so what only they lead to is doubtful: it may be dead, or no object at all. */
#include "hotspot/heap/heap_trace.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/heap/loose_words.h"
#include "hotspot/heap/objects.h"
#include "hotspot/meta/fields.h"

/* The marks have a bit for each word of the heap, and are allocated a block at a time. */
#define MARKED_BLOCK_SIZE ((uint64_t)1 << 20)
#define BYTES_PER_MARK 8
#define STEPS_PER_CLOCK_CHECK 256
#define CACHE_PAGES 32768
#define READ_AHEAD ((size_t)16 << 10)
#define ANCESTOR_LIMIT 1000

/* Where the objects of a class hold references, and where its mirror does. */
typedef struct {
    bool is_wanted, is_mirror, is_chunk;
    HS_LIST(uint32_t) references, static_references;
} oop_fields;

typedef struct {
    hs_reader *reader;
    hs_heap_search *search;
    hs_arena arena;
    hs_map by_class;
    hs_addresses next;   /* the objects one step further out */
    hs_addresses chunks; /* of virtual threads, whose frames have yet to be looked through */
    bool is_doubting;    /* what is reached now may be dead */
    uint64_t steps;
    bool is_late;
} tracer;

static const oop_fields *oop_fields_of(tracer *state, const hs_class *class)
{
    hs_reader *reader = state->reader;
    oop_fields *found = hs_map_get(&state->by_class, class->address);
    if (found || !(found = hs_map_put(&state->arena, &state->by_class, class->address,
                                      HS_NEW(&state->arena, oop_fields))))
        return found;
    found->is_mirror = hs_equal(class->name, "java.lang.Class");
    found->is_chunk = hs_equal(class->name, HS_STACK_CHUNK_CLASS);
    found->is_wanted = hs_ancestor_named(reader, class, state->search->class_name);
    for (int i = 0; class && i < ANCESTOR_LIMIT; i++, class = hs_superclass(reader, class)) {
        hs_declared_fields fields = hs_fields_of(reader, class);
        HS_EACH (field, fields) {
            if (!hs_holds_reference(reader, field))
                continue;
            if (!field->is_static)
                HS_PUSH(&state->arena, found->references, field->offset);
            else if (i == 0)
                HS_PUSH(&state->arena, found->static_references, field->offset);
        }
    }
    return found;
}

static bool mark(tracer *state, hs_address object)
{
    hs_heap_search *search = state->search;
    uint64_t block = object / MARKED_BLOCK_SIZE,
             index = object % MARKED_BLOCK_SIZE / BYTES_PER_MARK;
    uint8_t *bits = hs_map_get(&search->marks, block);
    if (!bits && !(bits = hs_map_put(
                       &search->arena, &search->marks, block,
                       hs_arena_array(&search->arena, MARKED_BLOCK_SIZE / BYTES_PER_MARK / 8, 1))))
        return false;
    uint8_t *byte = &bits[index / 8], bit = (uint8_t)(1 << index % 8);
    bool is_new = !(*byte & bit);
    *byte |= bit;
    return is_new;
}

static bool is_in_time(tracer *state)
{
    if (++state->steps % STEPS_PER_CLOCK_CHECK == 0)
        state->is_late = hs_now() > state->search->deadline || state->arena.failed;
    return !state->is_late;
}

/* False if `object` is neither an object nor null. */
static bool reach(tracer *state, hs_address object)
{
    hs_heap_search *search = state->search;
    if (!object || (state->is_doubting && !hs_is_allocated(state->reader, object)))
        return !object;
    const hs_class *class = hs_class_of(state->reader, object);
    if (!class || (class->layout_helper < 0 && !hs_is_reference_array(class->layout_helper)))
        return class;
    const oop_fields *fields = oop_fields_of(state, class);
    if (!fields || (class->layout_helper > 0 && !fields->references.count) || !mark(state, object))
        return true;
    HS_PUSH(&state->arena, state->next, object);
    if (fields->is_wanted)
        HS_PUSH(&search->arena, *(state->is_doubting ? &search->doubtful : &search->found), object);
    if (fields->is_chunk)
        HS_PUSH(&state->arena, state->chunks, object);
    return true;
}

static bool reach_through(tracer *state, hs_address slot)
{
    return reach(state, hs_load_oop(state->reader, slot));
}

static void follow_elements(tracer *state, hs_address array, int32_t layout)
{
    hs_reader *reader = state->reader;
    uint64_t length = hs_vm_read(reader->vm, array + reader->heap.length_offset, 4);
    hs_address items = array + hs_array_header_size(layout);
    unsigned shift = hs_array_element_shift(layout);
    /* A word of a stack may point at what only looks like an array. */
    uint8_t last;
    if (!length || !hs_memory_read(&reader->vm->memory, items + ((length - 1) << shift), &last, 1))
        return;
    for (uint64_t i = 0; i < length && is_in_time(state); i++)
        if (!reach_through(state, items + (i << shift)) && state->is_doubting)
            return;
}

static void follow(tracer *state, hs_address object)
{
    hs_reader *reader = state->reader;
    const hs_class *class = hs_class_of(reader, object);
    if (class && hs_is_reference_array(class->layout_helper))
        follow_elements(state, object, class->layout_helper);
    const oop_fields *fields =
        class && class->layout_helper > 0 ? oop_fields_of(state, class) : NULL;
    if (!fields)
        return;
    HS_EACH (offset, fields->references)
        reach_through(state, object + *offset);
    const hs_class *mirrored = fields->is_mirror ? hs_mirrored_class(reader, object) : NULL;
    if (mirrored && (fields = oop_fields_of(state, mirrored)))
        HS_EACH (offset, fields->static_references)
            reach_through(state, object + *offset);
}

static void drain(tracer *state)
{
    for (hs_addresses spare = {0}; state->next.count && !state->is_late;) {
        hs_addresses level = state->next;
        state->next = spare;
        for (size_t i = 0; i < level.count && is_in_time(state); i++)
            follow(state, level.items[i]);
        spare = level;
        spare.count = 0;
    }
}

static bool reach_candidate(void *context, hs_address object)
{
    reach(context, object);
    return is_in_time(context);
}

static void trace_from_stacks(tracer *state, const hs_java_threads *threads)
{
    state->is_doubting = true;
    hs_candidate_visitor visitor = {state->reader, state, reach_candidate};
    HS_EACH (thread, *threads)
        hs_visit_stack_words(&visitor, thread, hs_visit_register_words(&visitor, thread),
                             thread->stack_high);
    do {
        while (state->chunks.count && !state->is_late)
            hs_visit_chunk_words(&visitor, state->chunks.items[--state->chunks.count]);
        drain(state);
    } while (state->chunks.count && !state->is_late);
    state->is_doubting = false;
}

static bool reach_mirror(void *context, const hs_class *class)
{
    tracer *state = context;
    reach(state, hs_mirror_of(state->reader, class));
    return is_in_time(state);
}

static void trace_from_roots(tracer *state, const hs_java_threads *threads)
{
    hs_reader *reader = state->reader;
    HS_EACH (thread, *threads) {
        reach(state, thread->object);
        reach(state, hs_load_root(reader, thread->address, reader->layout->thread_vthread));
    }
    hs_visit_classes(reader, reach_mirror, state);
    drain(state);
}

bool hs_trace_heap(hs_reader *reader, const hs_java_threads *threads, bool all_roots,
                   hs_heap_search *search)
{
    hs_memory *memory = &reader->vm->memory;
    tracer state = {.reader = reader, .search = search};
    memory->page_limit = CACHE_PAGES;
    memory->read_ahead = READ_AHEAD;
    if (all_roots)
        trace_from_roots(&state, threads);
    trace_from_stacks(&state, threads);
    memory->page_limit = memory->read_ahead = 0;
    bool is_whole = !state.is_late && !state.arena.failed && !search->arena.failed;
    hs_arena_free(&state.arena);
    return is_whole;
}
