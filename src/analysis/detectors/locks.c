/* Deadlocks, and locks that keep threads waiting. */
#include "analysis/activity.h"
#include "analysis/analysis.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/owners.h"

#define CHAIN_LIMIT 32

static void report_deadlock(hs_case *jvm, const hs_deadlock *deadlock, hs_map *deadlocked)
{
    hs_thread_set cycle = hs_cycle_of(deadlock);
    size_t count = cycle.count;
    HS_EACH (thread, cycle)
        hs_mark(jvm, deadlocked, *thread);
    hs_say_threads(jvm, &cycle);
    if (count == 1)
        hs_say(jvm, " waits for a monitor that no live thread holds");
    else
        hs_say(jvm, " are deadlocked: each waits for a lock that the %s holds",
               count == 2 ? "other" : "next");
    hs_add_finding(jvm,
                   (hs_finding){.type = count == 1 ? HS_FINDING_ORPHANED_LOCK : HS_FINDING_DEADLOCK,
                                .threads = cycle,
                                .chain = cycle});
}

static uint64_t key_of_lock(const hs_thread *thread)
{
    const hs_wait *wait = &thread->wait;
    return wait->kind == HS_WAIT_NONE || hs_awaits_work(thread)
               ? 0
               : hs_mix(wait->object.address, wait->kind) | 1;
}

/* Its address is left to the details: the sentence then reads the same for every dump. */
static void say_waiters(hs_case *jvm, const hs_thread_set *waiters)
{
    const hs_wait *wait = &waiters->items[0]->wait;
    const char *name =
        wait->object.mirror_of ? wait->object.mirror_of : hs_or_unknown(wait->object.class_name);
    hs_say_threads(jvm, waiters);
    hs_say(jvm, " wait%s for ", waiters->count == 1 ? "s" : "");
    if (wait->kind == HS_WAIT_MONITOR)
        hs_say(jvm, "the monitor of %s %s", wait->object.mirror_of ? "class" : "a", name);
    else
        hs_say(jvm, "a %s",
               hs_is_shared_lock_class(name) ? "read-write lock"
               : hs_is_lock_class(name)      ? "ReentrantLock"
                                             : name);
}

static hs_finding behind(hs_case *jvm, hs_finding_type type, const hs_thread *holder,
                         const hs_thread_set *waiters)
{
    hs_finding finding = {.type = type};
    HS_PUSH(&jvm->arena, finding.chain, holder);
    HS_PUSH(&jvm->arena, finding.threads, holder);
    HS_EACH (waiter, *waiters)
        HS_PUSH(&jvm->arena, finding.threads, *waiter);
    return finding;
}

static void report_contention(hs_case *jvm, const hs_thread_set *waiters, const hs_map *deadlocked,
                              hs_finding_type type)
{
    const hs_thread *root = waiters->items[0]->wait.owner;
    hs_finding finding = behind(jvm, type, root, waiters);
    say_waiters(jvm, waiters);
    hs_say(jvm, " that ");
    hs_say_thread(jvm, root);
    hs_say(jvm, " holds; it ");
    while (root->wait.owner && !hs_is_marked(deadlocked, root) &&
           finding.chain.count < CHAIN_LIMIT &&
           HS_PUSH(&jvm->arena, finding.chain, root->wait.owner)) {
        root = root->wait.owner;
        hs_say(jvm, "waits for ");
        hs_say_thread(jvm, root);
        hs_say(jvm, ", which ");
    }
    if (hs_is_marked(deadlocked, root))
        hs_say(jvm, "is deadlocked");
    else
        hs_say_doing(jvm, root);
    hs_add_finding(jvm, finding);
}

/* The methods that threads are running in. The key of an unlocking stands for any. */
#define UNLOCKING_KEY 1

static hs_map running_places(hs_case *jvm)
{
    hs_map places = {0};
    HS_EACH (thread, jvm->threads) {
        if (!hs_is_in_state(*thread, "RUNNABLE"))
            continue;
        HS_EACH (frame, (*thread)->frames)
            hs_map_put(&jvm->arena, &places, hs_routine_hash(frame->routine), jvm);
        if (hs_has_frame(*thread, "AbstractQueuedSynchronizer", "release"))
            hs_map_put(&jvm->arena, &places, UNLOCKING_KEY, jvm);
    }
    return places;
}

/* A lock is also free for a moment while it passes from one thread to the next. */
static bool may_be_changing_hands(const hs_map *running, const hs_thread *waiter)
{
    const hs_frame *place = hs_telling_frame(waiter);
    return hs_map_get(running, UNLOCKING_KEY) ||
           (place && hs_map_get(running, hs_routine_hash(place->routine)));
}

static bool is_reader(const hs_thread *thread)
{
    return hs_has_frame(thread, "$ReadLock", "") ||
           hs_has_frame(thread, "StampedLock", "acquireRead");
}

/* Readers leave no record of their hold, so a writer that waits for no owner waits for them. */
static bool report_readers(hs_case *jvm, const hs_thread_set *waiters)
{
    hs_finding finding = {.type = HS_FINDING_READ_WRITE_LOCK};
    HS_EACH (thread, *waiters)
        if (!is_reader(*thread))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_thread_set writers = finding.threads;
    size_t readers = waiters->count - writers.count;
    if (readers < (writers.count ? 1 : 2))
        return false;
    hs_say(jvm, "%zu reader%s of a read-write lock queue%s behind ", readers, hs_plural(readers),
           readers == 1 ? "s" : "");
    if (writers.count) {
        hs_say(jvm, "the writer ");
        hs_say_thread(jvm, writers.items[0]);
        hs_say(jvm, ", which waits until the lock is given up by those that hold it");
    } else {
        hs_say(jvm, "a writer that the dump does not name");
    }
    HS_EACH (thread, *waiters)
        if (is_reader(*thread))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_add_finding(jvm, finding);
    return true;
}

static void report_unowned(hs_case *jvm, const hs_thread_set *waiters, bool is_read_write,
                           const hs_map *running)
{
    const hs_thread *first = waiters->items[0];
    hs_finding finding = {.type = HS_FINDING_ORPHANED_LOCK, .threads = *waiters};
    bool lists_holders = first->has_synchronizers && first->wait.kind == HS_WAIT_SYNCHRONIZER &&
                         !jvm->dump->has_gaps && !jvm->dump->knows_waits;
    if (first->wait.ended_owner) {
        say_waiters(jvm, waiters);
        hs_say(jvm, " whose owner, \"");
        hs_add_on_one_line(&jvm->sentence, first->wait.ended_owner, "");
        hs_say(jvm, "\", has ended without unlocking it");
    } else if (lists_holders && !is_read_write && !may_be_changing_hands(running, first)) {
        say_waiters(jvm, waiters);
        hs_say(jvm,
               " that no thread in the dump holds: its owner has probably ended without unlocking "
               "it%s",
               jvm->dump->release >= 21 ? ", or is a virtual thread" : "");
    } else if (waiters->count >= HS_MANY_WAITERS) {
        finding.type = HS_FINDING_CONTENTION;
        say_waiters(jvm, waiters);
        hs_say_place(jvm, first);
        hs_say(jvm, "; the dump does not say who holds it%s",
               first->wait.kind == HS_WAIT_SYNCHRONIZER && !first->has_synchronizers &&
                       !is_read_write && !jvm->dump->knows_waits
                   ? " (-l would)"
                   : "");
    } else {
        return;
    }
    hs_add_finding(jvm, finding);
}

/* The thread at the end of its waits; NULL if it waits for none, or they lead round in a cycle. */
static const hs_thread *root_of(const hs_thread *thread)
{
    const hs_thread *root = hs_awaits_work(thread) ? NULL : thread->wait.owner;
    for (int i = 0; root && root->wait.owner; i++)
        root = i < CHAIN_LIMIT ? root->wait.owner : NULL;
    return root;
}

static uint64_t key_of_root(const hs_thread *thread)
{
    return thread->wait.owner ? (uintptr_t)root_of(thread) : 0;
}

/* Many threads can be held up by one, although few wait for any one lock. */
static void report_trees(hs_case *jvm)
{
    hs_thread_set rest = {0};
    HS_EACH (thread, jvm->threads)
        if ((*thread)->wait.owner && !hs_is_marked(&jvm->explained, *thread))
            HS_PUSH(&jvm->arena, rest, *thread);
    hs_groups trees = hs_group_threads(&jvm->arena, &rest, key_of_root);
    HS_EACH (tree, trees) {
        if (tree->members.count < HS_MANY_WAITERS)
            break;
        const hs_thread *root = root_of(tree->members.items[0]);
        hs_say(jvm, "%zu threads wait, directly or through each other, for locks of ",
               tree->members.count);
        hs_say_thread(jvm, root);
        hs_say(jvm, ", which ");
        hs_say_doing(jvm, root);
        hs_add_finding(jvm, behind(jvm, HS_FINDING_CONTENTION, root, &tree->members));
    }
}

/* Without lock data, threads that are blocked at one line are likely to want one monitor. */
static uint64_t key_of_blocked_place(const hs_thread *thread)
{
    const hs_frame *top = hs_top_java_frame(thread);
    return top && thread->wait.kind == HS_WAIT_NONE && hs_is_in_state(thread, "BLOCKED") &&
                   !hs_awaits_work(thread)
               ? hs_mix(hs_routine_hash(top->routine), (uint64_t)top->line) | 1
               : 0;
}

void hs_find_lock_trouble(hs_case *jvm)
{
    hs_map deadlocked = {0};
    HS_EACH (deadlock, jvm->dump->deadlocks)
        report_deadlock(jvm, deadlock, &deadlocked);
    hs_thread_set others = {0};
    HS_EACH (thread, jvm->threads)
        if (!hs_is_marked(&deadlocked, *thread))
            HS_PUSH(&jvm->arena, others, *thread);
    hs_map running = running_places(jvm);
    hs_groups queues = hs_group_threads(&jvm->arena, &others, key_of_lock);
    HS_EACH (queue, queues) {
        const hs_thread_set *waiters = &queue->members;
        const hs_wait *wait = &waiters->items[0]->wait;
        bool is_read_write =
            wait->kind == HS_WAIT_SYNCHRONIZER && hs_is_shared_lock_class(wait->object.class_name);
        if (!wait->owner && !wait->ended_owner && is_read_write && report_readers(jvm, waiters))
            continue;
        if (!wait->owner)
            report_unowned(jvm, waiters, is_read_write, &running);
        else if (waiters->count >= HS_MANY_WAITERS)
            report_contention(jvm, waiters, &deadlocked, HS_FINDING_CONTENTION);
        else if (is_read_write && waiters->count > 1)
            report_contention(jvm, waiters, &deadlocked, HS_FINDING_READ_WRITE_LOCK);
    }
    report_trees(jvm);
    hs_groups blocked = hs_group_threads(&jvm->arena, &others, key_of_blocked_place);
    HS_EACH (group, blocked)
        if (group->members.count >= HS_MANY_WAITERS) {
            hs_say(jvm, "%zu threads are blocked at the same line", group->members.count);
            hs_say_place(jvm, group->members.items[0]);
            hs_say(jvm, "; the dump does not say who holds the monitor");
            hs_add_finding(jvm,
                           (hs_finding){.type = HS_FINDING_CONTENTION, .threads = group->members});
        }
}
