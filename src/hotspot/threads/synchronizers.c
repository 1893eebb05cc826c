#include "hotspot/threads/synchronizers.h"

#include "base/clock.h"
#include "base/sort.h"
#include "hotspot/heap/heap_scan.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/region_reuse.h"
#include "hotspot/threads/lock_trace.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/thread_object.h"

#define BATCH_SIZE ((size_t)1024)
#define SYNCHRONIZER_SIZE 64 /* enough to have its owner */
#define ALLOCATION_WAIT (50 * HS_MILLISECOND)
#define ASSIGNMENT_TIME HS_SECOND
#define ROUND_LIMIT 8
#define ROUNDS_IN_PAUSE 4 /* the last round is to be this much shorter than the pause */
#define SEARCH_AHEAD_TIME (60 * HS_SECOND)

/* A thread takes a new TLAB from the heap some time before it records it, and is in the VM for
 * all of that time. False if one stays there. */
static bool await_allocations(hs_reader *reader, const hs_java_threads *threads)
{
    const hs_layout *layout = reader->layout;
    int64_t end = hs_now() + ALLOCATION_WAIT;
    HS_EACH (thread, *threads)
        for (uint32_t state = (uint32_t)thread->state; state == layout->state_in_vm;) {
            if (hs_now() > end)
                return false;
            hs_sleep(50 * HS_MICROSECOND);
            if (!hs_target_read(reader->vm->memory.target,
                                thread->address + layout->thread_state.at, &state, sizeof state))
                break;
        }
    return true;
}

static void keep_old_ranges(hs_ranges *ranges)
{
    size_t kept = 0;
    HS_EACH (range, *ranges)
        if (range->is_old)
            ranges->items[kept++] = *range;
    ranges->count = kept;
}

static void reread_threads(hs_reader *reader, hs_java_threads *threads)
{
    hs_memory_renew(&reader->vm->memory);
    hs_read_thread_list(reader, threads);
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

/* Drops the scanned parts that may have changed, and lists the others and what was found in them.
 *
 * After a collection, only what it cannot have moved unnoticed is spared a second scan. Without
 * one, an old region may yet have become eden: G1's remark pause frees some, and is not counted. */
static void keep_unchanged_parts(hs_reader *reader, const hs_ranges *all, hs_lock_search *locks,
                                 hs_ranges *skipped)
{
    hs_heap_search *search = &locks->search;
    bool has_collected = locks->epoch != hs_heap_epoch(reader);
    hs_ranges ranges = {0};
    HS_EACH (range, *all)
        HS_PUSH(&reader->scratch, ranges, *range);
    HS_SORT(ranges, start);
    search->found.count = 0;
    if (has_collected && locks->full_collections != hs_full_collection_count(reader->vm))
        search->scanned.count = 0;
    if (has_collected && search->scanned.count)
        hs_demote_reused_regions(reader, &ranges, search);
    size_t kept = 0;
    HS_EACH (part, search->scanned) {
        if (hs_is_pause_over(&reader->vm->memory)) { /* the scan will then give up */
            search->scanned.items[kept++] = *part;
            continue;
        }
        if (((has_collected || part->range.is_old) && !is_still_old(&ranges, &part->range)) ||
            !hs_is_range_unchanged(reader, part))
            continue;
        HS_PUSH(&reader->scratch, *skipped, part->range);
        HS_EACH (lock, part->found)
            HS_PUSH(&search->arena, search->found, *lock);
        search->scanned.items[kept++] = *part;
    }
    search->scanned.count = kept;
}

static void note_epoch(hs_reader *reader, hs_lock_search *locks)
{
    locks->epoch = hs_heap_epoch(reader);
    locks->full_collections = hs_full_collection_count(reader->vm);
}

/* The TLABs are read after the ranges, so that any within them is either listed or retired. */
static void scan_ahead(hs_reader *reader, hs_ranges *ranges, hs_lock_search *locks)
{
    hs_ranges skipped = {0};
    hs_java_threads threads;
    keep_unchanged_parts(reader, ranges, locks, &skipped);
    note_epoch(reader, locks);
    reread_threads(reader, &threads);
    if (!await_allocations(reader, &threads))
        keep_old_ranges(ranges);
    reread_threads(reader, &threads);
    hs_list_tlabs(reader, &threads, true, &skipped);
    if (locks->epoch != hs_heap_epoch(reader))
        return;
    hs_note_region_bottoms(reader, ranges, &locks->search);
    hs_scan_heap(reader, ranges, &skipped, false, &locks->search);
}

/* Each round has only what was allocated or moved during the last. */
void hs_search_locks_ahead(hs_reader *reader, const hs_java_threads *threads, int64_t limit,
                           hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    search->class_name = HS_SYNCHRONIZER_CLASS;
    search->deadline = hs_now() + SEARCH_AHEAD_TIME;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        int64_t start = hs_now();
        hs_ranges ranges;
        hs_memory_forget(&reader->vm->memory);
        if (hs_is_collecting(reader->vm))
            break;
        if (!hs_list_heap_ranges(reader, &ranges)) {
            note_epoch(reader, locks);
            hs_trace_locks_ahead(reader, threads, locks);
            break;
        }
        scan_ahead(reader, &ranges, locks);
        if (hs_now() - start < limit / ROUNDS_IN_PAUSE)
            break;
    }
}

static void add_owner(hs_reader *reader, hs_map *owners, hs_thread *thread)
{
    thread->has_synchronizers = true;
    if (thread->object)
        hs_map_put(&reader->scratch, owners, thread->object, thread);
}

/* The VM lists them as it finds them, from the young generation's start on: that is `origin`. */
static bool assign_to_owners(hs_reader *reader, const hs_map *owners, hs_lock_search *locks,
                             hs_address origin)
{
    const hs_addresses *found = &locks->search.found;
    hs_memory *memory = &reader->vm->memory;
    HS_LIST(struct {
        uint64_t offset;
        hs_address owner;
    })
    held = {0};
    size_t done = 0;
    int64_t deadline = reader->deadline == INT64_MAX
                           ? INT64_MAX
                           : hs_within_pause(memory, reader->deadline + ASSIGNMENT_TIME);
    memory->page_limit = memory->pages.count + 4 * BATCH_SIZE;
    for (; done < found->count && hs_now() < deadline; done++) {
        if (done % BATCH_SIZE == 0)
            hs_fetch_objects(reader, found->items + done,
                             found->count - done < BATCH_SIZE ? found->count - done : BATCH_SIZE,
                             SYNCHRONIZER_SIZE);
        hs_address lock = found->items[done];
        hs_address owner = hs_class_of(reader, lock) ? hs_synchronizer_owner(reader, lock) : 0;
        /* Memory that is being handed out afresh still holds what lay there before. */
        if (owner && !hs_is_old_copy(reader, lock))
            HS_PUSH(&reader->scratch, held, (__typeof__(*held.items)){lock - origin, owner});
    }
    memory->page_limit = 0;
    HS_SORT(held, offset);
    HS_EACH (lock, held) {
        if (lock > held.items && lock[-1].offset == lock->offset)
            continue;
        hs_thread *owner = hs_map_get(owners, lock->owner);
        hs_object object = hs_describe_object(reader, origin + lock->offset);
        if (owner)
            HS_PUSH(reader->results, owner->synchronizers, object);
        else if (hs_class_of(reader, lock->owner))
            HS_PUSH(&locks->search.arena, locks->of_others,
                    (hs_owned_lock){hs_thread_number(reader, lock->owner), object});
    }
    return done == found->count;
}

static bool scan_the_rest(hs_reader *reader, const hs_java_threads *threads, hs_ranges *ranges,
                          hs_lock_search *locks)
{
    hs_ranges skipped = {0};
    hs_list_tlabs(reader, threads, false, &skipped);
    keep_unchanged_parts(reader, ranges, locks, &skipped);
    return hs_scan_heap(reader, ranges, &skipped, true, &locks->search);
}

bool hs_read_synchronizers(hs_reader *reader, const hs_java_threads *threads,
                           const hs_threads *virtual_threads, hs_lock_search *locks)
{
    hs_heap_search *search = &locks->search;
    bool has_collected = locks->epoch != hs_heap_epoch(reader);
    search->class_name = HS_SYNCHRONIZER_CLASS;
    search->deadline = reader->deadline;
    search->has_holes = false;
    hs_ranges ranges;
    bool is_parsable = hs_list_heap_ranges(reader, &ranges);
    hs_address origin = is_parsable ? ranges.items->start : 0;
    bool is_whole = is_parsable ? scan_the_rest(reader, threads, &ranges, locks)
                                : hs_trace_locks_again(reader, threads, has_collected, locks);
    hs_map owners = {0};
    HS_EACH (thread, *threads)
        add_owner(reader, &owners, thread->model);
    HS_EACH (thread, *virtual_threads)
        add_owner(reader, &owners, *thread);
    return assign_to_owners(reader, &owners, locks, origin) && is_whole;
}

void hs_lock_search_free(hs_lock_search *locks)
{
    hs_arena_free(&locks->search.arena);
}
