#include "sample/cpu_survey.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "proc/thread_clocks.h"
#include "sample/foreign_thread.h"

/* One that has slept less may well wake during a freeze, which then has to read again. */
#define LEAST_SPARED_SECONDS 0.2

typedef struct {
    hs_os_thread before;
    int64_t last_run;
    hs_sleeper sleeper;
    double percent, still_seconds, wake_period;
    bool wants_cpu, is_listed;
} usage;

static void take_first_look(const hs_process *process, hs_cpu_survey *survey)
{
    hs_target *target = &survey->listing;
    HS_EACH (thread, target->threads) {
        usage use = {.before = *thread,
                     .last_run = hs_is_asleep(thread) ? hs_read_last_run(process, thread->id) : 0};
        hs_map_put(&target->arena, &survey->uses, (uint64_t)thread->inner_id,
                   hs_arena_copy(&target->arena, &use, 1, sizeof use));
    }
}

/* Where we may not run, the latest run of any of these threads stands in: that errs on the side of
 * shorter sleeps. */
static void read_clocks(const hs_cpu_survey *survey, int64_t instant, int64_t clocks[CPU_SETSIZE])
{
    cpu_set_t wanted;
    CPU_ZERO(&wanted);
    HS_EACH (thread, survey->listing.threads) {
        const usage *use = hs_map_get(&survey->uses, (uint64_t)thread->inner_id);
        if (!use || !use->last_run || thread->processor >= CPU_SETSIZE)
            continue;
        CPU_SET(thread->processor, &wanted);
        if (use->last_run > clocks[thread->processor] && use->before.runs == thread->runs)
            clocks[thread->processor] = use->last_run;
    }
    hs_read_processor_clocks(&wanted, instant, clocks);
}

/* Without exact times, a thread that has run for less than a tick would pass for still. */
static double time_asleep(const usage *use, const hs_os_thread *now, const int64_t *clocks,
                          int64_t watched)
{
    const hs_os_thread *before = &use->before;
    if (!hs_is_asleep(before) || !hs_is_asleep(now) || now->runs != before->runs ||
        now->cpu_time != before->cpu_time)
        return 0;
    int64_t age =
        use->last_run && now->processor < CPU_SETSIZE ? clocks[now->processor] - use->last_run : 0;
    age = age < now->age ? age : now->age;
    age = age > watched ? age : watched;
    return now->runs && age > 0 ? hs_seconds(age) : HS_UNKNOWN;
}

static void measure_use(usage *use, const hs_os_thread *now, int64_t passed)
{
    int64_t used = now->cpu_time - use->before.cpu_time, delay = now->delay - use->before.delay;
    /* The kernel counts in ticks. */
    use->percent = used < passed ? 100 * (double)used / (double)passed : 100;
    use->wants_cpu = (used > 0 && 100 * (used + delay) >= HS_WANTING_PERCENT * passed) ||
                     (use->before.state == 'R' && now->state == 'R');
}

/* One that has not woken in the window has a period of at least its present sleep. */
static double wake_period(const usage *use, const hs_os_thread *now, int64_t window)
{
    int64_t wakes = now->runs - use->before.runs;
    if (!window || !now->runs || wakes < 0)
        return HS_UNKNOWN;
    return wakes ? hs_seconds(window) / (double)wakes : use->still_seconds;
}

hs_error *hs_survey_cpu(const hs_process *process, int64_t window, hs_cpu_survey *survey)
{
    hs_target *target = &survey->listing;
    int64_t start = hs_now();
    HS_TRY(hs_live_list_threads(process, target));
    take_first_look(process, survey);
    struct timespec time = hs_timespec(window);
    if (window && nanosleep(&time, NULL) != 0)
        return hs_fail(HS_ERROR_INTERRUPTED, NULL, "interrupted");
    int64_t end = hs_now(), clocks[CPU_SETSIZE] = {0};
    HS_TRY(hs_live_list_threads(process, target));
    read_clocks(survey, end, clocks);
    HS_EACH (thread, target->threads) {
        usage *use = hs_map_get(&survey->uses, (uint64_t)thread->inner_id);
        if (!use && !(use = hs_map_put(&target->arena, &survey->uses, (uint64_t)thread->inner_id,
                                       HS_NEW(&target->arena, usage))))
            continue;
        use->percent = HS_UNKNOWN;
        if (window)
            measure_use(use, thread, end - start);
        use->still_seconds = time_asleep(use, thread, clocks, window);
        use->wake_period = wake_period(use, thread, window);
        use->sleeper.runs = use->before.runs;
        if (use->still_seconds >= LEAST_SPARED_SECONDS)
            hs_map_put(&target->arena, &survey->sleepers, (uint64_t)thread->id, &use->sleeper);
    }
    return NULL;
}

double hs_surveyed_sleep(const hs_cpu_survey *survey, const hs_os_thread *thread)
{
    const usage *use = hs_map_get(&survey->uses, (uint64_t)thread->inner_id);
    return use ? use->still_seconds : HS_UNKNOWN;
}

void hs_forget_ended_sleeps(const hs_process *process, const hs_dump *dump, hs_cpu_survey *survey)
{
    HS_EACH (thread, dump->threads) {
        usage *use = hs_map_get(&survey->uses, (uint64_t)(*thread)->nid);
        /* The VM's own threads are stopped unrecorded. */
        if (!use || use->still_seconds < LEAST_SPARED_SECONDS || !(*thread)->is_java)
            continue;
        const hs_sleeper *sleeper = &use->sleeper;
        if (sleeper->was_stopped ? sleeper->has_woken
                                 : hs_read_schedule(process, use->before.id).runs != sleeper->runs)
            use->still_seconds = 0;
    }
}

void hs_apply_cpu_survey(const hs_cpu_survey *survey, hs_dump *dump)
{
    const hs_map *uses = &survey->uses;
    HS_EACH (thread, dump->threads) {
        usage *use = hs_map_get(uses, (uint64_t)(*thread)->nid);
        if (use) {
            (*thread)->cpu_percent = use->percent;
            (*thread)->wants_cpu = use->wants_cpu;
            (*thread)->still_seconds = use->still_seconds;
            (*thread)->wakes = use->before.runs ? use->before.runs : HS_UNKNOWN;
            (*thread)->wake_period = use->wake_period;
            use->is_listed = true;
        } else if (uses->count && (*thread)->nid > 0) { /* it has just been started */
            (*thread)->still_seconds = 0;
        }
    }
    /* A thread of some native library is in no dump, but may be the busiest of all. */
    HS_EACH (os, survey->listing.threads) {
        const usage *use = hs_map_get(uses, (uint64_t)os->inner_id);
        if (!use || use->is_listed || use->percent < 1)
            continue;
        hs_thread *thread = hs_new_foreign_thread(&dump->arena, os);
        if (thread && HS_PUSH(&dump->arena, dump->threads, thread))
            thread->cpu_percent = use->percent;
    }
}

void hs_cpu_survey_free(hs_cpu_survey *survey)
{
    hs_arena_free(&survey->listing.arena);
}
