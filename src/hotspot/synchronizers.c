#include "hotspot/synchronizers.h"

#include "base/clock.h"
#include "base/sort.h"
#include "hotspot/heap.h"
#include "hotspot/thread_object.h"
#include "hotspot/threads.h"
#include "hotspot/zgc.h"

#define BATCH_SIZE ((size_t)1024)
#define HAND_OUT_TIME HS_SECOND
#define SEARCH_AHEAD_TIME (60 * HS_SECOND)
/* Only a trace of the stopped JVM is sure to find every lock, and tracing from outside is slow. It
 * is tried where the trace of the running JVM was this quick; elsewhere it is better to build on
 * that one, and to say if locks may be missing, than to pause the JVM for longer. */
#define QUICK_TRACE_TIME (500 * HS_MILLISECOND)
#define WHOLE_TRACE_TIME (2 * QUICK_TRACE_TIME)
#define NEAR_TRACE_TIME (50 * HS_MILLISECOND)

/* If what lies there cannot be that count, every collection counts as a full one. */
static uint64_t count_full_collections(hs_vm *vm)
{
    uint64_t full = hs_get(vm, hs_static(vm, vm->layout.heap), vm->unlisted.full_collections);
    return full <= hs_collection_count(vm) ? full : hs_collection_count(vm);
}

/* The buffers are read after the ranges, so that any within them is either listed or retired. */
static bool scan_ahead(hs_reader *reader, hs_ranges *ranges, hs_lock_search *locks)
{
    hs_ranges buffers = {0};
    hs_java_threads threads;
    hs_memory_renew(&reader->vm->memory);
    hs_find_java_threads(reader, &threads);
    hs_list_allocation_buffers(reader, &threads, true, &buffers);
    return locks->epoch == hs_heap_epoch(reader) &&
           hs_scan_heap(reader, ranges, &buffers, false, &locks->search);
}

typedef struct {
    uint64_t retired_bytes;
    hs_address start, top; /* of its allocation buffer */
} allocation;

static allocation allocation_of(hs_vm *vm, hs_address thread)
{
    hs_address buffer = thread + vm->layout.thread_tlab.at;
    return (allocation){hs_get(vm, thread, vm->layout.thread_allocated),
                        hs_get(vm, buffer, vm->layout.tlab_start),
                        hs_get(vm, buffer, vm->layout.tlab_top)};
}

static bool trace_ahead(hs_reader *reader, const hs_java_threads *threads, hs_lock_search *locks)
{
    hs_arena *arena = &locks->search.arena;
    HS_EACH (thread, *threads) {
        allocation now = allocation_of(reader->vm, thread->address);
        hs_map_put(arena, &locks->allocations, thread->address,
                   hs_arena_copy(arena, &now, 1, sizeof now));
    }
    return hs_trace_heap(reader, threads, false, &locks->search);
}

/* What was made since the first trace began can be parsed, as long as it all lies in the buffers
 * that the threads had then. False otherwise. */
static bool scan_new_objects(hs_reader *reader, const hs_java_threads *threads,
                             hs_lock_search *locks)
{
    hs_ranges fresh = {0};
    HS_EACH (thread, *threads) {
        const allocation *then = hs_map_get(&locks->allocations, thread->address);
        allocation now = allocation_of(reader->vm, thread->address);
        if (!then || then->retired_bytes != now.retired_bytes || then->start != now.start ||
            then->top > now.top)
            return false;
        if (then->top < now.top)
            HS_PUSH(&reader->scratch, fresh, (hs_range){.start = then->top, .end = now.top});
    }
    locks->search.deadline = hs_now() + NEAR_TRACE_TIME;
    return threads->count == locks->allocations.count && reader->layout->thread_allocated.exists &&
           hs_scan_heap(reader, &fresh, &(hs_ranges){0}, true, &locks->search);
}

void hs_search_locks_ahead(hs_reader *reader, const hs_java_threads *threads, hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    search->class_name = HS_SYNCHRONIZER_CLASS;
    int64_t start = hs_now();
    search->deadline = start + SEARCH_AHEAD_TIME;
    hs_memory_renew(&reader->vm->memory);
    locks->epoch = hs_heap_epoch(reader);
    locks->full_collections = count_full_collections(reader->vm);
    hs_ranges ranges;
    if (!hs_is_collecting(reader->vm))
        locks->is_ahead = hs_list_heap_ranges(reader, &ranges)
                              ? scan_ahead(reader, &ranges, locks)
                              : trace_ahead(reader, threads, locks);
    locks->time_ahead = hs_now() - start;
}

static void enrol(hs_reader *reader, hs_map *owners, hs_thread *thread)
{
    thread->has_synchronizers = true;
    if (thread->object)
        hs_map_put(&reader->scratch, owners, thread->object, thread);
}

/* The VM lists them as it finds them, from the young generation's start on: that is `origin`. */
static bool hand_out(hs_reader *reader, const hs_map *owners, hs_addresses *found,
                     hs_address origin)
{
    hs_memory *memory = &reader->vm->memory;
    HS_LIST(struct {
        uint64_t offset;
        hs_thread *owner;
    })
    held = {0};
    size_t done = 0;
    memory->page_limit = memory->pages.count + 4 * BATCH_SIZE;
    for (; done < found->count && hs_now() - HAND_OUT_TIME < reader->deadline; done++) {
        if (done % BATCH_SIZE == 0)
            hs_fetch_objects(reader, found->items + done,
                             found->count - done < BATCH_SIZE ? found->count - done : BATCH_SIZE,
                             64);
        hs_address lock = found->items[done];
        hs_thread *owner = hs_class_of(reader, lock)
                               ? hs_map_get(owners, hs_synchronizer_owner(reader, lock))
                               : NULL;
        /* Memory that is being handed out afresh still holds what lay there before. */
        if (owner && !hs_is_old_copy(reader, lock))
            HS_PUSH(&reader->scratch, held, (__typeof__(*held.items)){lock - origin, owner});
    }
    memory->page_limit = 0;
    HS_SORT(held);
    HS_EACH (lock, held)
        if (lock == held.items || lock[-1].offset != lock->offset)
            HS_PUSH(&reader->dump->arena, lock->owner->synchronizers,
                    hs_describe_object(reader, origin + lock->offset));
    return done == found->count;
}

/* A region that a collection has emptied keeps its bytes, and with them the old copies. */
static bool is_still_old(const hs_ranges *sorted, const hs_range *part)
{
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sorted->items[middle].end <= part->start)
            low = middle + 1;
        else
            high = middle;
    }
    return part->is_old && low < sorted->count && sorted->items[low].is_old &&
           sorted->items[low].start <= part->start && part->end <= sorted->items[low].end;
}

/* After a collection, only what it cannot have moved unnoticed is spared a second scan. */
static bool scan_the_rest(hs_reader *reader, const hs_java_threads *threads, hs_ranges *ranges,
                          bool has_collected, hs_heap_search *search)
{
    hs_ranges skipped = {0};
    hs_list_allocation_buffers(reader, threads, false, &skipped);
    search->found.count = 0;
    HS_SORT(*ranges);
    HS_EACH (part, search->scanned) {
        if ((has_collected && !is_still_old(ranges, &part->range)) ||
            !hs_is_range_unchanged(reader, part))
            continue;
        HS_PUSH(&reader->scratch, skipped, part->range);
        for (size_t i = 0; i < part->found_count; i++)
            search->found.items[search->found.count++] = search->found.items[part->first_found + i];
    }
    return hs_scan_heap(reader, ranges, &skipped, true, search);
}

static bool is_synchronizer(hs_reader *reader, hs_address object)
{
    return hs_ancestor_named(reader, hs_class_of(reader, object), HS_SYNCHRONIZER_CLASS);
}

/* Where the object that lay at `address` is now, or 0 if what lies there is a dead copy. */
static hs_address confirm(hs_reader *reader, const hs_ranges *unused, hs_address address)
{
    bool is_z = reader->heap.z.kind != HS_Z_NONE;
    hs_address moved = is_z ? hs_z_forwarded(reader, address) : hs_resolve(reader, address);
    if (moved != address && is_synchronizer(reader, moved))
        address = moved;
    uint64_t mask = is_z ? reader->heap.z.offset_mask : UINT64_MAX;
    HS_EACH (range, *unused)
        if (((address - range->start) & mask) < range->end - range->start)
            return 0;
    return hs_is_allocated(reader, address) ? address : 0;
}

static bool trace_again(hs_reader *reader, const hs_java_threads *threads, bool has_collected,
                        hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    bool is_live = reader->deadline != INT64_MAX;
    bool is_covered = locks->is_ahead && !has_collected && scan_new_objects(reader, threads, locks);
    bool tries_all =
        !is_live || locks->time_ahead <= (is_covered ? NEAR_TRACE_TIME : QUICK_TRACE_TIME);
    hs_addresses earlier[] = {search->found, search->doubtful};
    search->found = search->doubtful = (hs_addresses){0};
    if (is_live)
        search->deadline = hs_now() + (tries_all ? WHOLE_TRACE_TIME : NEAR_TRACE_TIME);
    bool is_whole = hs_trace_heap(reader, threads, !tries_all, search);
    for (size_t i = 0; i < HS_COUNT(earlier) && !is_whole && !has_collected; i++)
        HS_EACH (address, earlier[i])
            HS_PUSH(&search->arena, search->doubtful, *address);
    hs_ranges unused = {0};
    hs_list_allocation_buffers(reader, threads, false, &unused);
    HS_EACH (address, search->doubtful) {
        if (hs_now() > reader->deadline)
            return false;
        HS_PUSH(&search->arena, search->found, confirm(reader, &unused, *address));
    }
    return is_whole || is_covered;
}

bool hs_read_synchronizers(hs_reader *reader, const hs_java_threads *threads,
                           const hs_threads *virtual_threads, hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    bool has_collected = locks->epoch != hs_heap_epoch(reader);
    search->class_name = HS_SYNCHRONIZER_CLASS;
    search->deadline = reader->deadline;
    if (has_collected && locks->full_collections != count_full_collections(reader->vm))
        search->scanned.count = 0;
    hs_ranges ranges;
    bool is_parsable = hs_list_heap_ranges(reader, &ranges);
    hs_address origin = is_parsable ? ranges.items->start : 0;
    bool is_whole = is_parsable ? scan_the_rest(reader, threads, &ranges, has_collected, search)
                                : trace_again(reader, threads, has_collected, locks);
    hs_map owners = {0};
    HS_EACH (thread, *threads)
        enrol(reader, &owners, thread->model);
    HS_EACH (thread, *virtual_threads)
        enrol(reader, &owners, *thread);
    return hand_out(reader, &owners, &search->found, origin) && is_whole;
}

void hs_lock_search_free(hs_lock_search *locks)
{
    hs_arena_free(&locks->search.arena);
}
