#include "query/virtual_query.h"

#include "base/clock.h"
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

bool hs_doubt_deadlocks(hs_virtual_query *query, const hs_dump *dump)
{
    size_t settled = query->scan.unsettled.count;
    HS_EACH (deadlock, dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        HS_EACH (thread, cycle)
            if (query->was_read && as_scanned(query, *thread))
                hs_unsettle(&query->scan, (*thread)->number);
    }
    return query->scan.unsettled.count > settled;
}

static void drop_doubtful_deadlocks(const hs_virtual_query *query, hs_dump *dump)
{
    bool has_dropped = false;
    HS_EACH (deadlock, dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        HS_EACH (thread, cycle) {
            hs_thread *scanned = as_scanned(query, *thread);
            if (scanned)
                scanned->wait = (hs_wait){0};
            has_dropped |= scanned != NULL;
        }
    }
    if (!has_dropped)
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
