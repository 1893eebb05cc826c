#include "analysis/lock_queues.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "analysis/summary.h"
#include "model/labels.h"
#include "model/owners.h"

static uint64_t key_of_lock(const hs_thread *thread)
{
    const hs_wait *wait = &thread->wait;
    return wait->kind == HS_WAIT_NONE || hs_awaits_work(thread)
               ? 0
               : hs_mix(wait->object.address, wait->kind) | 1;
}

/* The methods that threads are running in. The key of an unlocking stands for any. */
#define UNLOCKING_KEY 1

static hs_map running_places(hs_jvm_analysis *jvm)
{
    hs_map places = {0};
    HS_EACH (thread, jvm->threads) {
        if (!hs_is_in_state(*thread, "RUNNABLE"))
            continue;
        HS_EACH (frame, (*thread)->frames)
            hs_map_put(&jvm->arena, &places, hs_routine_hash(frame->routine), jvm);
        if (hs_stack_has_role(*thread, HS_ROLE_UNLOCKS))
            hs_map_put(&jvm->arena, &places, UNLOCKING_KEY, jvm);
    }
    return places;
}

/* A lock is also free for a moment while it passes from one thread to the next. */
static bool may_be_changing_hands(const hs_map *running, const hs_thread *waiter)
{
    const hs_frame *place = hs_significant_frame(waiter);
    return hs_map_get(running, UNLOCKING_KEY) ||
           (place && hs_map_get(running, hs_routine_hash(place->routine)));
}

/* Readers do not keep each other out, so those that queue have a writer before them. A lone one
 * may be about to go on. */
static bool has_blocked_readers(const hs_thread_set *waiters)
{
    size_t readers = 0;
    HS_EACH (thread, *waiters)
        readers += hs_is_reader(*thread);
    return readers > 0 && waiters->count > 1;
}

static hs_holder_status status_of_holder(const hs_dump *dump, const hs_lock_queue *queue,
                                         const hs_map *running)
{
    const hs_thread *first = queue->waiters.items[0];
    if (first->wait.owner)
        return HS_HOLDER_KNOWN;
    if (first->wait.ended_owner)
        return HS_HOLDER_ENDED;
    if (queue->is_read_write)
        return has_blocked_readers(&queue->waiters) ? HS_HOLDER_BLOCKS_READERS : HS_HOLDER_UNKNOWN;
    bool lists_holders = first->has_synchronizers && first->wait.kind == HS_WAIT_SYNCHRONIZER &&
                         !dump->has_gaps && !dump->knows_waits;
    return lists_holders && !may_be_changing_hands(running, first) ? HS_HOLDER_MISSING
                                                                   : HS_HOLDER_UNKNOWN;
}

hs_thread_set hs_threads_outside_deadlocks(hs_jvm_analysis *jvm)
{
    if (!jvm->deadlocked.count)
        return jvm->threads;
    hs_thread_set others = {0};
    HS_EACH (thread, jvm->threads)
        if (!hs_is_marked(&jvm->deadlocked, *thread))
            HS_PUSH(&jvm->arena, others, *thread);
    return others;
}

void hs_find_lock_queues(hs_jvm_analysis *jvm)
{
    HS_EACH (thread, jvm->threads)
        if ((*thread)->wait.owner && !hs_awaits_work(*thread))
            hs_mark(jvm, &jvm->holders, (*thread)->wait.owner);
    HS_EACH (deadlock, jvm->dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        HS_EACH (thread, cycle)
            hs_mark(jvm, &jvm->deadlocked, *thread);
    }
    hs_thread_set others = hs_threads_outside_deadlocks(jvm);
    hs_groups groups = hs_group_threads(&jvm->arena, &others, key_of_lock);
    hs_map running = groups.count ? running_places(jvm) : (hs_map){0};
    HS_EACH (group, groups) {
        const hs_wait *wait = &group->members.items[0]->wait;
        hs_lock_queue queue = {group->members,
                               .is_read_write = wait->kind == HS_WAIT_SYNCHRONIZER &&
                                                hs_is_shared_lock_class(wait->object.class_name)};
        queue.holder = status_of_holder(jvm->dump, &queue, &running);
        HS_PUSH(&jvm->arena, jvm->lock_queues, queue);
    }
}

/* Its address is left to the details: the sentence then reads the same for every dump. */
void hs_say_waiters(hs_jvm_analysis *jvm, const hs_thread_set *waiters)
{
    const hs_wait *wait = &waiters->items[0]->wait;
    const char *name =
        wait->object.mirror_of ? wait->object.mirror_of : hs_or_unknown(wait->object.class_name);
    hs_say_threads(jvm, waiters);
    hs_say(jvm, " wait%s for ", waiters->count == 1 ? "s" : "");
    if (wait->kind == HS_WAIT_MONITOR)
        hs_say(jvm, "the monitor of %s %s", wait->object.mirror_of ? "class" : "a", name);
    else if (hs_is_shared_lock_class(name))
        hs_say(jvm, "a read-write lock");
    else
        hs_say(jvm, "a %s", hs_is_lock_class(name) ? "ReentrantLock" : name);
}

hs_finding hs_finding_behind(hs_jvm_analysis *jvm, const hs_thread *holder,
                             const hs_thread_set *waiters)
{
    hs_finding finding = {0};
    HS_PUSH(&jvm->arena, finding.chain, holder);
    HS_PUSH(&jvm->arena, finding.threads, holder);
    HS_EACH (waiter, *waiters)
        HS_PUSH(&jvm->arena, finding.threads, *waiter);
    return finding;
}

void hs_report_held_lock(hs_jvm_analysis *jvm, const hs_thread_set *waiters)
{
    const hs_thread *root = waiters->items[0]->wait.owner;
    hs_finding finding = hs_finding_behind(jvm, root, waiters);
    hs_say_waiters(jvm, waiters);
    hs_say(jvm, " that ");
    hs_say_thread(jvm, root);
    hs_say(jvm, " holds; it ");
    while (root->wait.owner && !hs_is_marked(&jvm->deadlocked, root) &&
           finding.chain.count < HS_CHAIN_LIMIT &&
           HS_PUSH(&jvm->arena, finding.chain, root->wait.owner)) {
        root = root->wait.owner;
        hs_say(jvm, "waits for ");
        hs_say_thread(jvm, root);
        hs_say(jvm, ", which ");
    }
    if (hs_is_marked(&jvm->deadlocked, root))
        hs_say(jvm, "is deadlocked");
    else
        hs_say_doing(jvm, root);
    hs_add_finding(jvm, finding);
}
