#include "hotspot/census/stack_roots.h"

#include "base/clock.h"
#include "hotspot/code/oop_maps.h"
#include "hotspot/heap/loose_words.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/stack/locals.h"
#include "hotspot/stack/slots.h"
#include "hotspot/stack/stack_chunks.h"
#include "model/labels.h"

#define ROOT_LIMIT ((size_t)1 << 20)
#define RECENT_COUNT 256
#define OPERAND_REACH ((uint64_t)1 << 20)

struct hs_root_reader {
    hs_walk walk;
    hs_stack_roots *roots;
    hs_stack_root next; /* all but its object */
    hs_scope_values places;
    hs_address recent[RECENT_COUNT]; /* most objects are passed on from frame to frame */
};

const char *hs_name_of_thread(hs_reader *reader, hs_address object)
{
    static const hs_java_field name = HS_FIELD("java.lang.Thread", "name");
    return hs_or_unknown(hs_java_string(reader, hs_reference_field(reader, object, &name)));
}

static bool add_root(void *context, hs_address object)
{
    hs_root_reader *state = context;
    hs_address *recent = &state->recent[object / 8 % RECENT_COUNT];
    if (object >= HS_PAGE_SIZE && object % 8 == 0 && *recent != object &&
        state->roots->count < ROOT_LIMIT) {
        *recent = state->next.object = object;
        HS_PUSH(state->walk.reader->results, *state->roots, state->next);
    }
    return state->roots->count < ROOT_LIMIT;
}

static void add_words(hs_root_reader *state, hs_address from, hs_address to)
{
    state->next.variable = NULL;
    state->next.is_doubtful = true;
    hs_visit_stack_words(&(hs_candidate_visitor){state->walk.reader, state, add_root},
                         state->walk.thread, from, to);
}

static void add_variable(void *context, const hs_variable *variable, hs_address object)
{
    hs_root_reader *state = context;
    state->next.variable = variable->is_in_table ? variable->name : NULL;
    add_root(state, object);
}

/* The variables give names. The oop map, or an interpreter's operands and monitors, have the rest.
 */
static void add_frame(hs_root_reader *state, const hs_physical_frame *frame)
{
    const hs_walk *walk = &state->walk;
    const hs_site *site = frame->site;
    state->next.is_doubtful = false;
    for (size_t i = site->scopes.count; i-- > 0;) {
        state->next.method = site->scopes.items[i].method->routine;
        hs_visit_references(walk, frame, &site->scopes.items[i], add_variable, state);
    }
    state->next.variable = NULL;
    if (site->scopes.count)
        state->next.method = site->scopes.items[site->scopes.count - 1].method->routine;
    if (site->blob) {
        hs_list_oop_places(walk->reader, site->blob, frame->at.pc, &state->places);
        HS_EACH (place, state->places)
            add_root(state, hs_load_frame_value(walk, frame, *place));
    } else if (!frame->chunk_end) {
        hs_address last_sp =
            hs_interpreter_stack_slot(walk->reader->vm, frame->at.fp, walk->interpreter->last_sp);
        add_words(state, last_sp ? last_sp : frame->at.sp,
                  hs_words_from(frame->at.fp, walk->interpreter->monitor_block_top));
    } else {
        hs_address end = hs_words_from(frame->at.fp, walk->interpreter->monitor_block_top);
        state->next.is_doubtful = true;
        for (hs_address at = frame->at.sp; at < end && end - at < OPERAND_REACH; at += 8)
            add_root(state, hs_load_frame_slot(walk, frame, at));
    }
}

/* Returns the end of the part of the stack that no frame has accounted for. */
static hs_address add_walked_frames(hs_root_reader *state, hs_stack_end end)
{
    const hs_walk *walk = &state->walk;
    hs_address unknown_end = 0;
    for (size_t i = walk->frames.count; i-- > 0;) {
        const hs_physical_frame *frame = &walk->frames.items[i];
        if (frame->site && !frame->is_approximate) {
            add_frame(state, frame);
            continue;
        }
        if (!frame->site)
            continue;
        state->next.method =
            frame->site->scopes.count
                ? frame->site->scopes.items[frame->site->scopes.count - 1].method->routine
                : NULL;
        /* An interpreted frame's locals reach into its sender's. */
        unknown_end = frame->site->blob ? frame->at.sp + frame->site->blob->frame_size
                                        : hs_local_slot(walk, frame, 0) + 8;
    }
    return end == HS_END_ROOT ? unknown_end : walk->thread->stack_high;
}

static void add_thread(hs_root_reader *state, const hs_java_thread *thread)
{
    hs_reader *reader = state->walk.reader;
    state->next = (hs_stack_root){.thread = hs_name_of_thread(reader, thread->object)};
    if (thread->virtual_entry)
        add_walked_frames(state, hs_walk_carrier(&state->walk, thread));
    hs_address unknown_end = add_walked_frames(state, hs_walk_thread(&state->walk, thread));
    if (!unknown_end)
        return;
    state->next.method = unknown_end == thread->stack_high ? NULL : state->next.method;
    state->next.variable = NULL;
    state->next.is_doubtful = true;
    size_t first = state->roots->count;
    add_words(state,
              hs_visit_register_words(&(hs_candidate_visitor){reader, state, add_root}, thread),
              unknown_end);
    for (size_t last = state->roots->count; first + 1 < last; first++) {
        hs_stack_root inner = state->roots->items[first];
        state->roots->items[first] = state->roots->items[--last];
        state->roots->items[last] = inner;
    }
}

bool hs_read_stack_roots(hs_reader *reader, const hs_java_threads *threads, hs_stack_roots *roots)
{
    hs_root_reader state = {.walk = {.reader = reader}, .roots = roots};
    *roots = (hs_stack_roots){0};
    reader->depth_limit = HS_PHYSICAL_FRAME_LIMIT;
    HS_EACH (thread, *threads) {
        if (hs_now() > reader->deadline)
            return false;
        add_thread(&state, thread);
    }
    return roots->count < ROOT_LIMIT;
}

hs_root_reader *hs_new_chunk_root_reader(hs_reader *reader, hs_stack_roots *roots)
{
    reader->depth_limit = HS_PHYSICAL_FRAME_LIMIT;
    return hs_arena_copy(&reader->scratch,
                         &(hs_root_reader){.walk = {.reader = reader}, .roots = roots}, 1,
                         sizeof(hs_root_reader));
}

void hs_add_chunk_roots(hs_root_reader *state, hs_address chunk)
{
    static const hs_java_thread unmounted;
    hs_walk *walk = &state->walk;
    hs_restart_walk(walk, &unmounted, 0, 0);
    state->next = (hs_stack_root){.is_doubtful = true};
    if (hs_walk_chunk(walk, chunk) != HS_END_ROOT)
        hs_visit_chunk_words(&(hs_candidate_visitor){walk->reader, state, add_root}, chunk);
    else
        for (size_t i = walk->frames.count; i-- > 0;)
            add_frame(state, &walk->frames.items[i]);
}
