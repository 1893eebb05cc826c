/* Many threads that one lock, or one thread, keeps waiting. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/lock_queues.h"

static void report_unknown_holder(hs_jvm_analysis *jvm, const hs_lock_queue *queue)
{
    const hs_thread *first = queue->waiters.items[0];
    bool lacks_option = first->wait.kind == HS_WAIT_SYNCHRONIZER && !first->has_synchronizers &&
                        !queue->is_read_write && !jvm->dump->knows_waits;
    hs_say_waiters(jvm, &queue->waiters);
    hs_say_place(jvm, first);
    hs_say(jvm, "; the dump does not say who holds it%s", lacks_option ? " (-l would)" : "");
    hs_add_finding(jvm, (hs_finding){.threads = queue->waiters});
}

/* The thread at the end of its waits; NULL if it waits for none, or they lead round in a cycle. */
static const hs_thread *root_of(const hs_thread *thread)
{
    const hs_thread *root = hs_awaits_work(thread) ? NULL : thread->wait.owner;
    for (int i = 0; root && root->wait.owner; i++)
        root = i < HS_CHAIN_LIMIT ? root->wait.owner : NULL;
    return root;
}

static uint64_t key_of_root(const hs_thread *thread)
{
    return thread->wait.owner ? (uintptr_t)root_of(thread) : 0;
}

/* Many threads can be held up by one, although few wait for any one lock. */
static void report_trees(hs_jvm_analysis *jvm)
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
        hs_add_finding(jvm, hs_finding_behind(jvm, root, &tree->members));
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

static void report_blocked_places(hs_jvm_analysis *jvm)
{
    hs_thread_set others = hs_threads_outside_deadlocks(jvm);
    hs_groups blocked = hs_group_threads(&jvm->arena, &others, key_of_blocked_place);
    HS_EACH (group, blocked)
        if (group->members.count >= HS_MANY_WAITERS) {
            hs_say(jvm, "%zu threads are blocked at the same line", group->members.count);
            hs_say_place(jvm, group->members.items[0]);
            hs_say(jvm, "; the dump does not say who holds the monitor");
            hs_add_finding(jvm, (hs_finding){.threads = group->members});
        }
}

void hs_detect_contention(hs_jvm_analysis *jvm)
{
    HS_EACH (queue, jvm->lock_queues) {
        if (queue->waiters.count < HS_MANY_WAITERS)
            break;
        if (queue->holder == HS_HOLDER_KNOWN)
            hs_report_held_lock(jvm, &queue->waiters);
        else if (queue->holder == HS_HOLDER_UNKNOWN)
            report_unknown_holder(jvm, queue);
    }
    report_trees(jvm);
    report_blocked_places(jvm);
}
