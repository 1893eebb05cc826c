#include "query/virtual_query.h"

#include "base/clock.h"
#include "hotspot/heap/oops.h"
#include "model/deadlocks.h"
#include "model/owners.h"
#include "model/words.h"

/* In a pause. The first is far more than most take, so that they fit with room to spare. */
#define AMPLE_TIME_PER_THREAD (50 * HS_MICROSECOND)
#define LEAST_TIME_PER_THREAD (2 * HS_MICROSECOND)
#define FEW_THREADS 2000

int64_t hs_prepare_virtual(hs_virtual_query *query, hs_snapshot *snapshot)
{
    if (query->scan.store)
        return 0;
    size_t few = (size_t)(snapshot->limit.duration / AMPLE_TIME_PER_THREAD);
    few = few < FEW_THREADS ? few : FEW_THREADS;
    hs_scan_virtual_threads(snapshot, &query->classes, query->has_tried_pause ? 0 : few,
                            &query->scan);
    query->has_tried_pause = true;
    if (!query->scan.store || query->scan.is_whole || snapshot->limit.is_strict)
        return 0;
    /* Only a pause will do, then. */
    int64_t least_pause = (int64_t)query->scan.threads.count * LEAST_TIME_PER_THREAD;
    hs_virtual_scan_free(&query->scan);
    return least_pause;
}

void hs_read_virtual(hs_virtual_query *query, hs_snapshot *snapshot, hs_dump *dump)
{
    hs_virtual_selection unsettled = hs_select_unsettled(&query->scan);
    hs_virtual_threads found =
        hs_read_virtual_threads(&snapshot->reader, &query->classes, &snapshot->threads,
                                query->scan.store ? &unsettled : NULL);
    query->in_pause = found.threads;
    query->was_read = true;
    query->has_stale_addresses = query->scan.spans_collection ||
                                 query->scan.epoch != hs_heap_epoch(&snapshot->reader) ||
                                 hs_moves_objects_concurrently(&snapshot->reader);
    if (found.left_out)
        hs_dump_add_gap(
            dump,
            "%zu virtual threads are left out: reading on would have paused the JVM for too long",
            found.left_out);
    if (!snapshot->vm->unlisted.hidden_method && (found.threads.count || query->scan.store))
        hs_dump_add_note(dump, "the stacks of virtual threads have the frames that Java hides, "
                               "since this JVM's flag for those was not found");
    if (found.has_unreadable_container)
        hs_dump_add_gap(dump, "a thread container cannot be read: virtual threads may be missing");
    if (found.has_untracked)
        hs_dump_add_gap(dump, HS_UNTRACKED_NOTE);
}

static void give_locks(const hs_virtual_scan *scan, const hs_lock_search *locks,
                       const hs_threads *threads, hs_dump *dump)
{
    HS_EACH (thread, *threads)
        (*thread)->has_synchronizers = true;
    HS_EACH (lock, locks->of_others) {
        hs_thread *owner = hs_scanned_thread(scan, lock->owner_number);
        if (owner)
            HS_PUSH(&dump->arena, owner->synchronizers, lock->object);
    }
}

void hs_add_virtual(hs_virtual_query *query, const hs_lock_search *locks, hs_dump *dump)
{
    if (query->is_added)
        return;
    query->is_added = true;
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_threads all = {0};
    HS_EACH (thread, query->in_pause)
        HS_PUSH(&scratch, all, *thread);
    hs_add_scanned_threads(&query->scan, &scratch, &all);
    if (locks)
        give_locks(&query->scan, locks, &all, dump);
    if (all.count) {
        hs_add_virtual_threads(dump, &all);
        hs_link_owners(dump);
    }
    hs_find_deadlocks(dump, NULL);
    dump->arena.failed |= scratch.failed || query->scan.arena.failed;
}

/* NULL unless the dump has the thread from before the pause. */
static hs_thread *as_scanned(const hs_virtual_query *query, const hs_thread *thread)
{
    hs_thread *scanned = hs_scanned_thread(&query->scan, thread->number);
    return scanned == thread ? scanned : NULL;
}

/* A monitor that a contender has inflated does not name its owner, who is then found by the address
 * of the object. */
static bool has_unnamed_owner(const hs_thread *thread)
{
    const hs_wait *wait = &thread->wait;
    return wait->kind == HS_WAIT_MONITOR && wait->owner_number <= 0 &&
           (thread->is_virtual || !wait->owner || wait->owner->is_virtual);
}

static bool holds_monitor(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        for (size_t i = 0; i < frame->lock_count; i++)
            if (hs_locks_of(frame)[i].role == HS_LOCK_HELD)
                return true;
    return false;
}

/* The next pause reads one waiter of each such monitor, and the threads that could own it: all that
 * could be in a deadlock, and some more. */
static void doubt_owners(hs_virtual_query *query, const hs_dump *dump)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map monitors = {0};
    HS_EACH (thread, dump->threads)
        if (has_unnamed_owner(*thread) && !hs_map_get(&monitors, (*thread)->wait.monitor) &&
            (!(*thread)->is_virtual || as_scanned(query, *thread))) {
            hs_map_put(&scratch, &monitors, (*thread)->wait.monitor, *thread);
            hs_unsettle(&query->scan, (*thread)->number);
        }
    size_t others = 0;
    HS_EACH (thread, dump->threads)
        if (as_scanned(query, *thread) && holds_monitor(*thread) &&
            ((*thread)->wait.kind != HS_WAIT_NONE || others++ < FEW_THREADS))
            hs_unsettle(&query->scan, (*thread)->number);
}

static bool may_hide_owner(const hs_virtual_query *query, const hs_dump *dump)
{
    if (query->was_read && (!query->has_stale_addresses || query->has_doubted_owners))
        return false;
    HS_EACH (thread, dump->threads)
        if (has_unnamed_owner(*thread))
            return true;
    return false;
}

bool hs_doubt_deadlocks(hs_virtual_query *query, const hs_dump *dump)
{
    size_t settled = query->scan.unsettled.count;
    if (query->was_read && may_hide_owner(query, dump)) {
        doubt_owners(query, dump);
        query->has_doubted_owners = true;
    }
    HS_EACH (deadlock, dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        HS_EACH (thread, cycle)
            if (query->was_read && as_scanned(query, *thread)) {
                hs_unsettle(&query->scan, (*thread)->number);
                query->has_doubted_deadlock = true;
            }
    }
    return query->scan.unsettled.count > settled;
}

static void drop_doubtful_deadlocks(const hs_virtual_query *query, hs_dump *dump)
{
    /* Its threads were left to a pause that has failed. */
    bool has_dropped = query->has_doubted_deadlock && !query->was_read;
    HS_EACH (deadlock, dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        HS_EACH (thread, cycle) {
            hs_thread *scanned = as_scanned(query, *thread);
            if (scanned)
                scanned->wait = (hs_wait){0};
            has_dropped |= scanned != NULL;
        }
    }
    if (!has_dropped && !may_hide_owner(query, dump))
        return;
    dump->deadlocks.count = 0;
    hs_find_deadlocks(dump, NULL);
    hs_dump_add_gap(dump, "some virtual threads may be deadlocked, but no pause could confirm it");
}

void hs_finish_virtual(hs_virtual_query *query, hs_dump *dump)
{
    hs_virtual_scan *scan = &query->scan;
    if (!scan->store)
        return;
    drop_doubtful_deadlocks(query, dump);
    if (!scan->is_whole)
        hs_dump_add_gap(dump, "virtual threads are missing: collections kept moving them, and they "
                              "do not fit into so short a pause");
    if (scan->threads.count)
        hs_dump_add_note(dump, "virtual threads that were not mounted were read while the JVM ran, "
                               "each at a moment of its own; deadlocks were checked in a pause");
    hs_dump_borrow(dump, &scan->store);
}
