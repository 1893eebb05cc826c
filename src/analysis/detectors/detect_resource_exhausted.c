/* Threads that wait at an empty pool, a full queue, or a semaphore without permits. */
#include "analysis/detectors.h"
#include "analysis/story/story.h"

static bool is_starved(const hs_node *node)
{
    return node->is_suspect &&
           (node->kind == HS_POOL || node->kind == HS_FULL_QUEUE || node->kind == HS_SEMAPHORE);
}

void hs_detect_resource_exhausted(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles) {
        hs_thread_set waiters =
            hs_is_open(*trouble) ? hs_members_that(jvm, *trouble, is_starved) : (hs_thread_set){0};
        if (waiters.count)
            hs_report_trouble(jvm, *trouble, (hs_finding){.threads = waiters});
    }
}
