#include "waits/heap/waits_query.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/virtual_threads.h"
#include "snapshot/settle.h"
#include "waits/heap/awaited_objects.h"
#include "waits/heap/executors.h"
#include "waits/heap/failures.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/holders.h"
#include "waits/heap/work_in_hand.h"

#define WALKING_TIME HS_SECOND
#define SEARCHING_TIME (300 * HS_MILLISECOND)
#define SEARCHING_TIME_PER_THREAD (HS_MILLISECOND / 2)
#define LONGEST_SEARCH (2 * HS_SECOND)
#define CORE_TIME (10 * HS_SECOND)
#define RETRYING_TIME (150 * HS_MILLISECOND)

_Static_assert(offsetof(hs_waits_query, base) == 0, "the steps cast the one to the other");

static void see_threads(hs_heap_look *look, hs_snapshot *snapshot, bool with_virtual)
{
    hs_reader *reader = look->reader;
    bool has_virtual = false;
    HS_EACH (thread, look->dump->threads) {
        if ((*thread)->number > 0)
            hs_map_put(&reader->scratch, &look->threads, (uint64_t)(*thread)->number, *thread);
        has_virtual |= (*thread)->is_virtual;
    }
    const hs_memory *memory = &reader->vm->memory;
    reader->deadline =
        hs_within_pause(memory, hs_now() + (look->is_live ? WALKING_TIME : CORE_TIME));
    reader->wants_mounted_frames = !with_virtual;
    reader->observer = (hs_stack_observer){hs_note_frame_roots, look};
    hs_walk_stacks(reader, &snapshot->threads);
    if (has_virtual && with_virtual) {
        hs_virtual_classes classes = hs_find_virtual_classes(reader);
        hs_read_virtual_threads(reader, &classes, &snapshot->threads, NULL);
    }
    reader->observer = (hs_stack_observer){0};
    look->has_seen_all = hs_now() < reader->deadline;
    int64_t wanted = SEARCHING_TIME + (int64_t)look->seen.count * SEARCHING_TIME_PER_THREAD;
    int64_t allowed = wanted < LONGEST_SEARCH ? wanted : LONGEST_SEARCH;
    reader->deadline = hs_within_pause(memory, hs_now() + (look->is_live ? allowed : CORE_TIME));
}

/* For a core, whose sockets the kernel cannot tell of. */
static void mark_inbound_sockets(hs_heap_look *look)
{
    hs_map ports = {0};
    for (int round = 0; round < 2; round++)
        HS_EACH (item, look->awaited) {
            const hs_awaited *entry = *item;
            int64_t port = entry->rule
                               ? hs_number_at(look->reader, entry->object, entry->rule->local_port)
                               : 0;
            if (port > 0 && entry->resource->kind == HS_PORT)
                hs_map_put(&look->reader->scratch, &ports, (uint64_t)port, look);
            else if (port > 0)
                entry->resource->is_inbound = hs_map_get(&ports, (uint64_t)port);
        }
}

static void read_waits(hs_waits_query *query, hs_heap_look *look)
{
    HS_EACH (item, look->seen) {
        hs_seen_thread *seen = *item;
        const hs_wait *wait = &seen->thread->wait;
        hs_read_executor(look, seen);
        hs_read_request(look, seen);
        if (seen->is_unmoved && wait->kind == HS_WAIT_NONE)
            hs_read_awaited_object(look, seen);
        else if (seen->is_unmoved && !wait->owner &&
                 hs_is_shared_lock_class(wait->object.class_name))
            hs_find_readers(look, seen);
    }
    hs_find_initializers(look);
    hs_find_borrowers(look);
    hs_find_servers(look);
    mark_inbound_sockets(look);
    /* These matter less, so they get what time is left. */
    hs_find_failures(look);
    HS_EACH (seen, look->seen)
        hs_read_objects_in_hand(look, *seen);
    HS_EACH (item, look->seen) {
        const hs_seen_thread *seen = *item;
        bool is_shown = seen->resource && seen->resource->kind != HS_PORT;
        seen->thread->waits_on = is_shown ? seen->resource : NULL;
        if (!seen->is_unmoved && look->is_live)
            seen->thread->still_seconds = 0;
        if (seen->fingerprint)
            hs_map_put(&query->arena, &query->fingerprints, (uint64_t)seen->thread->number,
                       hs_arena_copy(&query->arena, &seen->fingerprint, 1, sizeof(uint64_t)));
    }
    query->read_at = hs_now();
}

static void read_progress(const hs_waits_query *query, hs_heap_look *look)
{
    double passed = hs_seconds(hs_now() - query->read_at);
    hs_date_queues(look, passed);
    hs_find_failures(look);
    HS_EACH (item, look->seen) {
        hs_thread *thread = (*item)->thread;
        const uint64_t *before = hs_map_get(&query->fingerprints, (uint64_t)thread->number);
        if (thread->is_virtual && thread->still_seconds < 0)
            thread->still_seconds = before && *before == (*item)->fingerprint ? passed : 0;
        if (thread->cpu_use && thread->completed_tasks >= 0 &&
            hs_count_completed_tasks(look, *item) > thread->completed_tasks)
            thread->cpu_use = HS_USE_WORKING;
    }
    HS_EACH (thread, look->dump->threads) /* those that have ended since */
        if ((*thread)->is_virtual && (*thread)->still_seconds < 0 && look->has_seen_all)
            (*thread)->still_seconds = 0;
}

/* This is done in a pause, which the others would only lengthen. */
static void keep_pattern_matchers(const hs_dump *dump, hs_snapshot *snapshot)
{
    hs_map matchers = {0};
    HS_EACH (thread, dump->threads)
        if (hs_stack_has_role(*thread, HS_ROLE_MATCHES_PATTERN))
            hs_map_put(&snapshot->reader.scratch, &matchers, (*thread)->tid, *thread);
    size_t kept = 0;
    HS_EACH (thread, snapshot->threads)
        if (thread->virtual_entry || hs_map_get(&matchers, thread->address))
            snapshot->threads.items[kept++] = *thread;
    snapshot->threads.count = kept;
}

static void look_once(hs_waits_query *query, hs_snapshot *snapshot)
{
    hs_heap_look look = {&snapshot->reader, query->dump, query->wants_values,
                         .is_live = hs_snapshot_is_live(snapshot)};
    if (query->task == HS_READ_PATTERNS)
        keep_pattern_matchers(query->dump, snapshot);
    see_threads(&look, snapshot, query->task == HS_READ_WAITS || query->task == HS_READ_PROGRESS);
    if (query->task == HS_READ_WAITS)
        read_waits(query, &look);
    else if (query->task == HS_READ_PROGRESS)
        read_progress(query, &look);
    else if (query->task == HS_READ_PATTERNS)
        HS_EACH (seen, look.seen)
            hs_read_pattern(&look, *seen);
}

static uint64_t epoch_now(hs_snapshot *snapshot)
{
    hs_memory_forget(&snapshot->vm->memory);
    hs_snapshot_start_over(snapshot, snapshot->reader.results, INT64_MAX);
    return hs_heap_epoch(&snapshot->reader);
}

/* A look that a collection has crossed is repeated. If none is undisturbed, the last has to do:
 * what stuck threads refer to is old, and seldom moves; and each field is checked by its class. */
static void read_heap(hs_query *base, hs_snapshot *snapshot)
{
    hs_waits_query *query = (hs_waits_query *)base;
    bool may_move =
        hs_snapshot_is_live(snapshot) && query->task == HS_READ_WAITS && !query->is_probe;
    for (int64_t end = hs_now() + RETRYING_TIME;;) {
        uint64_t epoch = hs_heap_epoch(&snapshot->reader);
        bool was_collecting = hs_is_collecting(snapshot->vm);
        look_once(query, snapshot);
        if (!may_move || hs_now() > end || (epoch_now(snapshot) == epoch && !was_collecting))
            return;
        hs_await_end_of_collection(snapshot->vm);
        epoch_now(snapshot);
    }
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    hs_dump *dump = ((hs_waits_query *)base)->dump;
    return dump->arena.failed || snapshot->reader.scratch.failed ? hs_out_of_memory() : NULL;
}

void hs_waits_query_init(hs_waits_query *query, hs_dump *dump, bool wants_values)
{
    static const hs_query_steps steps = {.read = read_heap, .finish = finish};
    query->base = (hs_query){.steps = &steps, .results = &query->results};
    query->dump = dump;
    query->wants_values = wants_values;
}

hs_query *hs_waits_query_for(hs_waits_query *query, hs_waits_task task)
{
    query->task = task;
    query->base.never_pauses = task != HS_READ_PATTERNS;
    return &query->base;
}

void hs_waits_query_free(hs_waits_query *query)
{
    hs_arena_free(&query->results);
    hs_arena_free(&query->arena);
}
