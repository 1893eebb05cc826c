#include "snapshot/sleepers.h"

#include "access/live/live_threads.h"
#include "base/clock.h"
#include "base/sort.h"
#include "hotspot/threads/vm_threads.h"
#include "proc/system_call.h"

/* Rough costs in seconds: of any pause, and for each thread. */
#define FIXED_COST 0.8e-3
#define STOP_COST 12e-6
#define READING_COST 8e-6
#define CHECK_COST 1.3e-6
#define RESTLESS_RATE 10.0 /* wakes in a second, at which no thread is worth sparing */
#define FEW_TO_STOP 16
#define LONE_WAKES 2     /* so few say nothing of other threads */
#define STARTING_RUNS 64 /* a thread may take so many only to get to its first wait */

/* Such as the one that runs periodic tasks. The VM thread wakes each second, but is worth more
 * asleep: then nothing has happened that needs a safepoint. */
static bool is_ticking_vm_thread(const hs_os_thread *thread)
{
    return hs_is_named_as_vm_thread(thread) && thread->runs > 8 + 4 * thread->age / HS_SECOND &&
           thread->cpu_time / thread->runs < HS_MILLISECOND &&
           strcmp(thread->name, HS_VM_THREAD_NAME) != 0;
}

static bool may_spare(const hs_sleep_plan *plan, const hs_os_thread *thread)
{
    if (!thread->runs || !hs_is_asleep(thread))
        return false;
    bool is_dated = thread->sleeper && thread->sleeper->runs == thread->runs;
    if (plan->sparing != HS_SPARE_QUIET)
        return plan->sparing == HS_SPARE_DATED && is_dated;
    return plan->restless_runs ? thread->runs < plan->restless_runs
                               : is_dated || !is_ticking_vm_thread(thread);
}

hs_error *hs_list_sleepers(hs_snapshot *snapshot, const hs_query *query, hs_sleep_plan *plan)
{
    int64_t start = hs_now();
    HS_TRY(plan->sparing == HS_SPARE_NONE
               ? hs_live_list_threads(snapshot->process, snapshot->target)
               : hs_list_threads_with_schedules(snapshot->process, snapshot->target));
    plan->listing_time = start + (hs_now() - start) / 2;
    plan->spares_restless = false;
    plan->listing_tick = hs_clock(CLOCK_MONOTONIC_COARSE);
    HS_EACH (thread, snapshot->target->threads) {
        thread->sleeper =
            query->sleepers ? hs_map_get(query->sleepers, (uint64_t)thread->id) : NULL;
        thread->is_spared = may_spare(plan, thread);
    }
    return NULL;
}

static void stop_sparing(hs_os_thread *thread)
{
    thread->is_spared = thread->is_read_ahead = false;
    thread->unwound = NULL;
}

typedef struct {
    uint64_t runs;
    hs_os_thread *thread;
    bool has_woken;
} candidate;

/* A thread that wakes during the check makes all be checked again, so the more there are, the lower
 * the rate of waking at which it is cheaper to stop one. */
static double break_even_rate(size_t count)
{
    double check_time = CHECK_COST * (double)count,
           rate = 2 * STOP_COST / (check_time * check_time);
    return rate < RESTLESS_RATE ? rate : RESTLESS_RATE;
}

/* So short a look shows few of the threads that wake often. But those have run about as often as
 * the ones that it does show. This finds the group of the most frequent runners that woke at more
 * than the rate that is worth sparing, and gives half the runs of its last. */
static uint64_t find_restless_runs(const candidate *sorted, size_t count, double seconds)
{
    double expected = break_even_rate(count) * seconds, excess = 0, most_excess = LONE_WAKES;
    uint64_t runs = UINT64_MAX;
    for (size_t i = count; i-- > 0;) {
        excess += sorted[i].has_woken - expected;
        if (excess > most_excess) {
            most_excess = excess;
            runs = sorted[i].runs / 2;
        }
    }
    return runs > STARTING_RUNS ? runs : STARTING_RUNS;
}

static int64_t estimate_pause(const hs_target *target)
{
    double seconds = FIXED_COST;
    HS_EACH (thread, target->threads)
        seconds += thread->is_spared ? CHECK_COST : STOP_COST + READING_COST;
    return hs_timeout(seconds);
}

/* 0 also if that is of a later sleep than the one in which it was listed. */
static int64_t predict_wake(const hs_snapshot *snapshot, const hs_os_thread *thread)
{
    int64_t wakes_at = hs_predict_wake(snapshot->process, snapshot->target, thread);
    return wakes_at && !hs_has_run_since_listing(snapshot->process, thread) ? wakes_at : 0;
}

static bool is_due(const hs_os_thread *thread, int64_t by)
{
    return thread->is_spared && thread->wakes_at && thread->wakes_at < by;
}

void hs_rule_out_due(hs_snapshot *snapshot)
{
    int64_t end = hs_now() + estimate_pause(snapshot->target);
    HS_EACH (thread, snapshot->target->threads)
        if (is_due(thread, end))
            stop_sparing(thread);
}

/* A restless thread is still spared if it waits for another thread, which will be stopped; or for a
 * time beyond the pause. */
void hs_rule_out_restless(hs_snapshot *snapshot, hs_sleep_plan *plan)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    HS_LIST(candidate) candidates = {0};
    int64_t start = hs_now();
    HS_EACH (thread, snapshot->target->threads)
        if (thread->is_spared)
            HS_PUSH(&scratch, candidates,
                    (candidate){(uint64_t)thread->runs, thread,
                                hs_has_run_since_listing(snapshot->process, thread)});
    plan->check_time = hs_now() - start;
    double seconds = hs_seconds(start + plan->check_time / 2 - plan->listing_time);
    HS_SORT(candidates, runs);
    uint64_t restless = find_restless_runs(candidates.items, candidates.count, seconds);
    size_t unexpected = 0;
    HS_EACH (one, candidates) {
        hs_os_thread *thread = one->thread;
        bool is_restless = one->runs >= restless && !thread->sleeper;
        unexpected +=
            one->has_woken &&
            (thread->wakes_at ? thread->wakes_at > start + plan->check_time : !is_restless);
        if (!one->has_woken && is_restless && !thread->wakes_at)
            thread->wakes_at = predict_wake(snapshot, thread);
        if (one->has_woken || (is_restless && !thread->wakes_at))
            stop_sparing(thread);
    }
    hs_rule_out_due(snapshot);
    HS_EACH (one, candidates)
        plan->spares_restless |= one->thread->is_spared && one->thread->wakes_at;
    plan->is_quiet = unexpected <= (plan->spares_restless ? 0 : LONE_WAKES);
}

bool hs_spare_again(hs_snapshot *snapshot, hs_sleep_plan *plan)
{
    size_t count = 0;
    HS_EACH (thread, snapshot->target->threads)
        count += !thread->is_spared;
    if (count <= FEW_TO_STOP || plan->restless_runs)
        return false;
    /* The pause will be shorter than that, but they are first read again. */
    int64_t end = hs_now() + estimate_pause(snapshot->target);
    count = 0;
    HS_EACH (thread, snapshot->target->threads) {
        if (thread->is_spared || hs_is_named_as_vm_thread(thread) ||
            !hs_list_thread_again(snapshot->process, thread))
            continue;
        thread->wakes_at = predict_wake(snapshot, thread);
        count += thread->is_spared = thread->wakes_at > end;
    }
    plan->spares_restless |= count > 0;
    return count;
}

/* The kernel can show a thread as asleep that then finds its wait over, and runs on without a
 * switch. Only a tick gives that one away. */
void hs_await_tick(const hs_sleep_plan *plan)
{
    while (plan->sparing != HS_SPARE_NONE && hs_clock(CLOCK_MONOTONIC_COARSE) == plan->listing_tick)
        hs_sleep(50 * HS_MICROSECOND);
}

/* A freeze seizes the first thread in any case, and can let it go at once only if it is stopped. It
 * is also the one whose state ps shows. */
static bool is_idle_launcher(const hs_snapshot *snapshot, const hs_os_thread *thread)
{
    return thread == snapshot->target->threads.items &&
           hs_read_futex_wait(snapshot->process, thread->id).is_waiting;
}

/* Not one that is about to wake anyway, or that the query knows to have just gone to sleep. */
static bool is_sleep_cut_short(const hs_snapshot *snapshot, const hs_query *query,
                               const hs_os_thread *os)
{
    return os && !os->is_spared && hs_is_asleep(os) &&
           (!os->wakes_at || os->wakes_at == INT64_MAX) && (!query->sleepers || os->sleeper) &&
           !hs_has_run_since_listing(snapshot->process, os);
}

static bool is_witness(const hs_java_thread *thread)
{
    return thread->os && hs_is_stop_witness(thread->model ? thread->model->name : thread->os->name);
}

static void leave_trace_of_stop(hs_snapshot *snapshot, const hs_query *query)
{
    bool is_needed = false, has_witness = false;
    HS_EACH (thread, snapshot->threads) {
        has_witness |= is_witness(thread);
        is_needed = is_needed || is_sleep_cut_short(snapshot, query, thread->os);
    }
    HS_EACH (thread, snapshot->threads)
        if (is_needed && thread->os && (is_witness(thread) || !has_witness))
            stop_sparing(thread->os);
}

void hs_settle_on_sleepers(hs_snapshot *snapshot, const hs_query *query, hs_sleep_plan *plan)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map java = {0};
    HS_EACH (thread, snapshot->threads) {
        if (!thread->os || thread->is_read_ahead)
            continue;
        hs_map_put(&scratch, &java, (uintptr_t)thread->os, thread);
        if (query->needs_all_registers || hs_is_in_motion(&snapshot->reader, thread))
            stop_sparing(thread->os);
    }
    leave_trace_of_stop(snapshot, query);
    plan->spared_count = 0;
    HS_EACH (thread, snapshot->target->threads) {
        /* One of the VM's own is known by its struct pthread. */
        if (thread->is_spared && !thread->is_read_ahead && !hs_map_get(&java, (uintptr_t)thread))
            thread->is_spared = plan->sparing == HS_SPARE_QUIET &&
                                (thread->unwound || !query->needs_all_registers) &&
                                !is_idle_launcher(snapshot, thread) &&
                                (thread->within_pthread = hs_peek_into_pthread(thread));
        plan->spared_count += thread->is_spared;
    }
}

bool hs_have_all_slept(hs_snapshot *snapshot)
{
    if (hs_has_spared_thread_run(snapshot->process, snapshot->target))
        return false;
    HS_AUTO_ARENA hs_arena scratch = {0};
    return !hs_find_notified(&snapshot->read_ahead, snapshot->target, &scratch).count &&
           !scratch.failed;
}

hs_error *hs_stop_woken(hs_snapshot *snapshot, hs_freeze *freeze, size_t *count,
                        int64_t *least_runs)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_os_threads changed = hs_find_notified(&snapshot->read_ahead, snapshot->target, &scratch);
    *least_runs = INT64_MAX;
    HS_EACH (thread, snapshot->target->threads)
        if (thread->is_spared && hs_has_run_since_listing(snapshot->process, thread)) {
            HS_PUSH(&scratch, changed, thread);
            *least_runs = thread->runs < *least_runs ? thread->runs : *least_runs;
        }
    if (scratch.failed) {
        hs_freeze_end(freeze);
        return hs_out_of_memory();
    }
    *count = changed.count;
    int64_t end = hs_now() + (hs_now() - freeze->began);
    HS_EACH (thread, snapshot->target->threads)
        if (*count && is_due(thread, end))
            HS_PUSH(&scratch, changed, thread);
    HS_EACH (thread, changed)
        if ((*thread)->is_spared)
            HS_TRY(hs_freeze_add(freeze, *thread));
    return NULL;
}
