/* Threads that one lock, or one thread's locks, keep waiting. */
#include "analysis/detectors.h"
#include "analysis/story/story.h"

static bool wants_lock(const hs_node *node)
{
    return hs_waits_for_lock(node) || (!node->obstacle && hs_is_in_state(node->thread, "BLOCKED"));
}

/* Many can be held up by one thread, although few wait for any one lock. */
static void report(hs_jvm_analysis *jvm, hs_trouble *trouble, size_t least)
{
    hs_thread_set waiters = hs_members_that(jvm, trouble, wants_lock);
    if (waiters.count < least)
        return;
    const hs_obstacle *lock = hs_largest_obstacle(trouble, wants_lock);
    const hs_node *holder = lock ? lock->next : NULL;
    if (lock && lock->waiters.count >= HS_MANY_WAITERS)
        waiters = hs_threads_of(jvm, &lock->waiters);
    else
        for (int i = 0;
             holder && hs_waits_for_lock(holder) && hs_next_node(holder) && i < HS_CHAIN_LIMIT; i++)
            holder = hs_next_node(holder);
    hs_finding finding = {0};
    if (holder)
        HS_PUSH(&jvm->arena, finding.threads, holder->thread);
    HS_EACH (waiter, waiters)
        if (!holder || *waiter != holder->thread)
            HS_PUSH(&jvm->arena, finding.threads, *waiter);
    hs_report_trouble(jvm, trouble, finding);
}

/* One or two behind a pool, a socket or the like get the kind of that. */
void hs_detect_contention(hs_jvm_analysis *jvm)
{
    HS_EACH (item, jvm->graph.troubles) {
        hs_trouble *trouble = *item;
        hs_resource_kind kind = trouble->roots.items[0]->kind;
        bool has_other_kind = trouble->stalled_pool || (kind && kind <= HS_FULL_QUEUE);
        if (hs_is_open(trouble))
            report(jvm, trouble, has_other_kind ? HS_MANY_WAITERS : 1);
    }
}
