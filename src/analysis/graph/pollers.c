/* A thread that waits by trying again and again always seems to have just moved. So does one that
 * works. What tells them apart is how often a worker has woken for each task that it has finished.
 */
#include "analysis/activity.h"
#include "analysis/graph/graph.h"

static double time_at_task(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    double tasks = thread->completed_tasks > 0 ? (double)thread->completed_tasks + 1 : 1;
    double seconds = thread->polling_seconds < thread->elapsed_seconds ? thread->polling_seconds
                                                                       : thread->elapsed_seconds;
    if (thread->polling_seconds < 0)
        return 0;
    return seconds / tasks > node->task_seconds ? seconds / tasks : node->task_seconds;
}

/* Where a consumer or a borrower is known, whether that one moves says all. */
static bool retries_in_vain(const hs_node *node)
{
    const hs_obstacle *obstacle = node->obstacle;
    if (!obstacle || obstacle->holders.count ||
        (node->kind != HS_POOL && node->kind != HS_FULL_QUEUE))
        return false;
    return node->thread->completed_tasks >= 0 ||
           (node->kind == HS_FULL_QUEUE && obstacle->resource);
}

/* It would be a timer like any other, if it did not keep tasks from their turn. */
static bool hogs_worker(const hs_node *node)
{
    const hs_worker_pool *pool = node->pool;
    return pool && !pool->has_free_worker && pool->resource && pool->resource->queued > 0 &&
           node->thread->completed_tasks >= 0 && node->thread->loop_depth > 0 && !node->kind;
}

void hs_find_pollers(hs_jvm_analysis *jvm)
{
    HS_EACH (item, jvm->graph.nodes) {
        hs_node *node = *item;
        if (node->is_idle || !hs_is_in_state(node->thread, "TIMED_WAITING") ||
            node->waited >= jvm->stuck_after || time_at_task(node) < jvm->stuck_after ||
            !(retries_in_vain(node) || hogs_worker(node)))
            continue;
        node->is_polling = true;
        node->waited = time_at_task(node);
    }
}
