/* Pools that have no free worker, because nearly all are stuck. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/story/story.h"
#include "base/text.h"
#include "model/labels.h"

static bool is_of_common_pool(const hs_thread *worker)
{
    return worker->name && hs_after(worker->name, "ForkJoinPool.commonPool");
}

static void say_pool(hs_jvm_analysis *jvm, const hs_worker_pool *pool, const hs_thread_set *stuck)
{
    hs_say(jvm, is_of_common_pool(stuck->items[0]) ? "The common pool" : "A pool");
    if (pool->workers.count == 1)
        hs_say(jvm, " is stalled, with its only worker stuck");
    else if (stuck->count == pool->workers.count)
        hs_say(jvm, " is stalled, with all %zu workers stuck", stuck->count);
    else
        hs_say(jvm, " is stalled, with %zu of the %zu workers stuck", stuck->count,
               pool->workers.count);
    if (pool->resource && pool->resource->queued > 0)
        hs_say(jvm, " and %" PRId64 " task%s queued", pool->resource->queued,
               hs_plural((size_t)pool->resource->queued));
    hs_say(jvm, ": ");
}

void hs_detect_stalled_pool(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles) {
        const hs_worker_pool *pool = (*trouble)->stalled_pool;
        if (!pool || !hs_is_open(*trouble))
            continue;
        hs_finding finding = {0};
        HS_EACH (worker, pool->workers)
            if ((*worker)->trouble == *trouble)
                HS_PUSH(&jvm->arena, finding.threads, (*worker)->thread);
        /* A lone worker that nothing queues behind is just a thread. */
        if (!finding.threads.count ||
            (pool->workers.count == 1 && ((pool->resource && pool->resource->queued == 0) ||
                                          hs_is_event_loop(finding.threads.items[0]))))
            continue;
        if (is_of_common_pool(finding.threads.items[0]) && !(*trouble)->is_cycle)
            finding.advice = "Give blocking work an executor of its own: all parallel streams and "
                             "CompletableFutures share the common pool.";
        say_pool(jvm, pool, &finding.threads);
        hs_report_trouble(jvm, *trouble, finding);
    }
}
