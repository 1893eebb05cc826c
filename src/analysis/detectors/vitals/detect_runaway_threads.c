/* Runaway counts of like threads. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/story/story.h"

/* Above the 200 that Tomcat and Jetty allow themselves. */
#define RUNAWAY_COUNT 250
#define MANY_POOLS 10
#define RUNAWAY_IDLE_POOL 1000

/* If they are stuck, that is why there are so many. */
static void report(hs_jvm_analysis *jvm, const hs_thread_set *threads, size_t pools)
{
    const hs_thread *typical = threads->items[threads->count / 2];
    const hs_node *node = hs_node_of(&jvm->graph, typical);
    hs_finding finding = {.threads = *threads};
    hs_say(jvm, "%zu of the %zu threads are named like ", threads->count, jvm->threads.count);
    hs_say_thread(jvm, threads->items[0]);
    if (node && node->trouble && hs_is_open(node->trouble)) {
        hs_say(jvm, ", and pile up: ");
        hs_report_trouble(jvm, node->trouble, finding);
        return;
    }
    hs_say(jvm, ": %s",
           pools >= MANY_POOLS ? "pools may be made again and again, and never shut down"
                               : "they may be started faster than they end");
    finding.summary = hs_end_sentence(jvm);
    finding.advice = "Find what leaks them: make one pool and share it, or shut each one down.";
    hs_say(jvm, "A typical one is ");
    hs_say_doing(jvm, typical);
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}

void hs_detect_runaway_threads(hs_jvm_analysis *jvm)
{
    hs_groups families = hs_group_threads(&jvm->arena, &jvm->threads, hs_key_of_platform_family);
    HS_EACH (family, families) {
        const hs_thread_set *threads = &family->members;
        if (threads->count < RUNAWAY_COUNT)
            break;
        size_t pools = hs_group_threads(&jvm->arena, threads, hs_key_of_pool).count;
        if (pools < MANY_POOLS && hs_is_pool_worker(threads->items[0]) &&
            threads->count < RUNAWAY_IDLE_POOL)
            continue;
        if (!hs_is_marked(&jvm->explained, threads->items[threads->count / 2]))
            report(jvm, threads, pools);
    }
}
