#include "waits/heap/executors.h"

#include "analysis/roles.h"
#include "base/clock.h"
#include "waits/heap/awaited_objects.h"
#include "waits/heap/nearby.h"

#define WRAPPER_DEPTH 3  /* of the Runnables around a worker */
#define LEAST_ARRIVALS 2 /* to tell a rate by */

static hs_address find_worker(hs_heap_look *look, const hs_seen_thread *seen,
                              const hs_wait_rule *rule)
{
    hs_reader *reader = look->reader;
    hs_address thread = seen->now->object,
               task = hs_object_at(reader, thread, "holder.task|target");
    if (hs_is_instance(reader, thread, rule->object))
        return thread;
    hs_addresses roots = {&task, 1, 1};
    hs_address worker = hs_find_near(look, &roots, rule->object, WRAPPER_DEPTH);
    if (worker)
        return worker;
    roots = (hs_addresses){0}; /* a subclass of Thread may keep it in a field of its own */
    hs_add_referents(reader, thread, false, &roots);
    return hs_find_near(look, &roots, rule->object, 0);
}

/* System.nanoTime is our own monotonic clock, unless the JVM has a time namespace. */
static int64_t count_due_tasks(hs_heap_look *look, hs_address worker, const hs_wait_rule *rule)
{
    hs_addresses tasks = hs_objects_at(look->reader, worker, rule->tasks);
    int64_t due = 0, now = hs_now();
    HS_EACH (task, tasks) {
        int64_t time = hs_number_at(look->reader, *task, "time");
        due += time >= 0 && time <= now;
    }
    return look->is_live || !tasks.count ? due : HS_UNKNOWN;
}

void hs_read_executor(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_reader *reader = look->reader;
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    hs_address worker = rule ? find_worker(look, seen, rule) : 0;
    hs_address executor =
        worker && rule->identity ? hs_object_at(reader, worker, rule->identity) : worker;
    hs_awaited *entry = executor ? hs_awaited_entry(look, HS_EXECUTOR, executor) : NULL;
    if (!entry)
        return;
    seen->thread->works_for = entry->resource;
    seen->thread->completed_tasks = hs_number_at(reader, worker, rule->completed);
    if (entry->waiters++)
        return;
    entry->rule = rule;
    entry->object = worker;
    hs_read_facts(look, rule, worker, entry->resource);
    if (!rule->queued && rule->tasks)
        entry->resource->queued = (int64_t)hs_objects_at(reader, worker, rule->tasks).count;
    entry->resource->has_carriers =
        hs_is_instance(reader, worker, "jdk.internal.misc.CarrierThread");
    if (hs_is_instance(reader, executor, "ScheduledThreadPoolExecutor"))
        entry->resource->queued = count_due_tasks(look, worker, rule);
}

int64_t hs_count_completed_tasks(hs_heap_look *look, const hs_seen_thread *seen)
{
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    return rule ? hs_number_at(look->reader, find_worker(look, seen, rule), rule->completed)
                : HS_UNKNOWN;
}

static int64_t count_queued_tasks(hs_heap_look *look, const hs_seen_thread *seen)
{
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    return rule ? hs_number_at(look->reader, find_worker(look, seen, rule), rule->queued)
                : HS_UNKNOWN;
}

/* Little's law: if tasks keep coming as they do now, the first in a queue came length / rate ago.
 */
void hs_date_queues(hs_heap_look *look, double passed)
{
    hs_map moving = {0};
    HS_EACH (item, look->seen) {
        const hs_thread *thread = (*item)->thread;
        if (thread->works_for && thread->works_for->queued > 0 &&
            (thread->completed_tasks < 0 ||
             hs_count_completed_tasks(look, *item) != thread->completed_tasks))
            hs_map_put(&look->reader->scratch, &moving, (uintptr_t)thread->works_for, look);
    }
    HS_EACH (item, look->seen) {
        hs_resource *executor = (hs_resource *)(*item)->thread->works_for;
        if (!executor || executor->queued <= 0 || hs_map_get(&moving, (uintptr_t)executor))
            continue;
        hs_map_put(&look->reader->scratch, &moving, (uintptr_t)executor, look);
        int64_t arrivals = count_queued_tasks(look, *item) - executor->queued;
        if (arrivals < LEAST_ARRIVALS)
            continue;
        double age = (double)executor->queued * passed / (double)arrivals;
        double lifetime = (*item)->thread->elapsed_seconds;
        /* A batch that was queued at once, and is now topped up, would seem older than it is. */
        if (age <= 2 * lifetime)
            executor->age = age < lifetime ? age : lifetime;
    }
}
