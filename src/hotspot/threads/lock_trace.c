#include "hotspot/threads/lock_trace.h"

#include "base/clock.h"
#include "hotspot/heap/heap_scan.h"
#include "hotspot/heap/heap_trace.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/zgc_pages.h"
#include "hotspot/threads/thread_object.h"

/* Only a trace of the stopped JVM is sure to find every lock, and tracing from outside is slow. It
 * is tried where the trace of the running JVM was this quick; elsewhere it is better to build on
 * that one, and to say if locks may be missing, than to pause the JVM for longer. */
#define QUICK_TRACE_TIME (500 * HS_MILLISECOND)
#define WHOLE_TRACE_TIME (2 * QUICK_TRACE_TIME)
#define NEAR_TRACE_TIME (50 * HS_MILLISECOND)

typedef struct {
    uint64_t retired_bytes;
    hs_address start, top; /* of its TLAB */
} allocation;

static allocation allocation_of(hs_vm *vm, hs_address thread)
{
    hs_address tlab = thread + vm->layout.tlab.in_thread.at;
    return (allocation){hs_get(vm, thread, vm->layout.thread_allocated_bytes),
                        hs_get(vm, tlab, vm->layout.tlab.start),
                        hs_get(vm, tlab, vm->layout.tlab.top)};
}

void hs_trace_locks_ahead(hs_reader *reader, const hs_java_threads *threads, hs_lock_search *locks)
{
    hs_arena *arena = &locks->search.arena;
    int64_t start = hs_now();
    locks->allocations = locks->search.marks = (hs_map){0};
    locks->search.found.count = locks->search.doubtful.count = 0;
    HS_EACH (thread, *threads) {
        allocation now = allocation_of(reader->vm, thread->address);
        hs_map_put(arena, &locks->allocations, thread->address,
                   hs_arena_copy(arena, &now, 1, sizeof now));
    }
    locks->is_ahead = hs_trace_heap(reader, threads, true, &locks->search);
    locks->time_ahead = hs_now() - start;
}

/* What was made since the first trace began can be parsed, as long as it all lies in the TLABs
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
    locks->search.deadline = hs_within_pause(&reader->vm->memory, hs_now() + NEAR_TRACE_TIME);
    return threads->count == locks->allocations.count &&
           reader->layout->thread_allocated_bytes.exists && !reader->layout->tlab.missing &&
           hs_scan_heap(reader, &fresh, &(hs_ranges){0}, true, &locks->search);
}

static bool is_synchronizer(hs_reader *reader, hs_address object)
{
    return hs_ancestor_named(reader, hs_class_of(reader, object), HS_SYNCHRONIZER_CLASS);
}

/* Where the object that lay at `address` is now, or 0 if what lies there is a dead copy. */
static hs_address confirm(hs_reader *reader, const hs_ranges *unused, hs_address address)
{
    bool is_z = reader->heap.z.kind != HS_Z_NONE;
    hs_address moved =
        is_z ? hs_z_current_address(reader, address) : hs_resolve_oop(reader, address);
    if (moved != address && is_synchronizer(reader, moved))
        address = moved;
    uint64_t mask = is_z ? reader->heap.z.offset_mask : UINT64_MAX;
    HS_EACH (range, *unused)
        if (((address - range->start) & mask) < range->end - range->start)
            return 0;
    return hs_is_allocated(reader, address) ? address : 0;
}

bool hs_trace_locks_again(hs_reader *reader, const hs_java_threads *threads, bool has_collected,
                          hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    bool is_live = reader->deadline != INT64_MAX;
    bool is_covered = locks->is_ahead && !has_collected && scan_new_objects(reader, threads, locks);
    bool tries_all =
        !is_live || locks->time_ahead <= (is_covered ? NEAR_TRACE_TIME : QUICK_TRACE_TIME);
    hs_addresses earlier[] = {search->found, search->doubtful};
    search->found = search->doubtful = (hs_addresses){0};
    /* The first trace could not see the stacks of running threads. What only they lead to is
     * little. */
    if (tries_all || has_collected)
        search->marks = (hs_map){0};
    if (is_live)
        search->deadline = hs_within_pause(
            &reader->vm->memory,
            hs_now() + (tries_all || is_covered ? WHOLE_TRACE_TIME : NEAR_TRACE_TIME));
    bool has_ended = hs_trace_heap(reader, threads, tries_all, search),
         is_whole = has_ended && tries_all;
    for (size_t i = 0; i < HS_COUNT(earlier) && !is_whole && !has_collected; i++)
        HS_EACH (address, earlier[i])
            HS_PUSH(&search->arena, search->doubtful, *address);
    hs_ranges unused = {0};
    hs_list_tlabs(reader, threads, false, &unused);
    HS_EACH (address, search->doubtful) {
        if (hs_now() > reader->deadline)
            return false;
        HS_PUSH(&search->arena, search->found, confirm(reader, &unused, *address));
    }
    return is_whole || (has_ended && is_covered);
}
