/* Pools that have no free worker, because nearly all wait in one place. */
#include "analysis/activity.h"
#include "analysis/detectors.h"

/* Fewer may well be caught at once in a call that is merely slow. */
#define LEAST_DELAYED_WORKERS 4

static uint64_t key_of_workers(const hs_thread *thread)
{
    return !thread->is_virtual && hs_is_pool_worker(thread) &&
                   (hs_is_event_loop(thread) || !hs_is_listening(thread))
               ? hs_key_of_pool(thread)
               : 0;
}

static uint64_t key_of_waiting_place(const hs_thread *worker)
{
    hs_activity activity = hs_activity_of(worker);
    return activity == HS_RUNNING || activity == HS_IN_NATIVE || worker->mounted
               ? 0
               : hs_routine_hash(hs_significant_frame(worker)->routine) | 1;
}

static bool has_free_worker(const hs_thread_set *workers)
{
    HS_EACH (worker, *workers)
        if (hs_is_idle(*worker) || hs_awaits_work(*worker))
            return true;
    return false;
}

static bool is_stall(const hs_thread_set *waiters, size_t pool_size)
{
    hs_activity activity = hs_activity_of(waiters->items[0]);
    bool may_be_slow = activity == HS_SLEEPING || activity == HS_IN_INPUT_OUTPUT;
    return waiters->count >= (may_be_slow ? LEAST_DELAYED_WORKERS : 2) &&
           4 * waiters->count >= 3 * pool_size;
}

void hs_detect_stalled_pool(hs_jvm_analysis *jvm)
{
    hs_groups pools = hs_group_threads(&jvm->arena, &jvm->threads, key_of_workers);
    HS_EACH (pool, pools) {
        size_t size = pool->members.count;
        if (has_free_worker(&pool->members))
            continue;
        hs_groups places = hs_group_threads(&jvm->arena, &pool->members, key_of_waiting_place);
        if (!places.count || !is_stall(&places.items->members, size))
            continue;
        const hs_thread_set *waiters = &places.items->members;
        const hs_thread *first = waiters->items[0];
        if (hs_is_marked(&jvm->explained, first))
            continue;
        if (waiters->count == size)
            hs_say(jvm, "All %zu", size);
        else
            hs_say(jvm, "%zu of the %zu", waiters->count, size);
        hs_say(jvm, " workers of the pool of ");
        hs_say_thread(jvm, first);
        hs_say(jvm, " are %s", hs_activity_phrase(hs_activity_of(first)));
        hs_say_place(jvm, first);
        hs_say(jvm, ", and none is free for other work");
        hs_add_finding(jvm, (hs_finding){.threads = *waiters});
    }
}
