/* Runaway counts of like threads. */
#include "analysis/activity.h"
#include "analysis/detectors.h"

/* Above the 200 that Tomcat and Jetty allow themselves. */
#define RUNAWAY_COUNT 250
#define MANY_POOLS 10
#define RUNAWAY_IDLE_POOL 1000

static uint64_t key_of_platform_family(const hs_thread *thread)
{
    return thread->is_virtual || !thread->is_java ? 0 : hs_key_of_family(thread);
}

void hs_detect_runaway_threads(hs_jvm_analysis *jvm)
{
    hs_groups families = hs_group_threads(&jvm->arena, &jvm->threads, key_of_platform_family);
    HS_EACH (family, families) {
        const hs_thread_set *threads = &family->members;
        if (threads->count < RUNAWAY_COUNT)
            break;
        size_t pools = hs_group_threads(&jvm->arena, threads, hs_key_of_pool).count;
        if (pools < MANY_POOLS && hs_is_pool_worker(threads->items[0]) &&
            threads->count < RUNAWAY_IDLE_POOL)
            continue;
        hs_say(jvm, "%zu of the %zu threads are named like ", threads->count, jvm->threads.count);
        hs_say_thread(jvm, threads->items[0]);
        hs_say(jvm, ": %s",
               pools >= MANY_POOLS ? "pools may be made again and again, and never shut down"
                                   : "they may be started faster than they end");
        hs_add_finding(jvm, (hs_finding){.threads = *threads});
    }
}
