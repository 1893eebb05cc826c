/* The query is rehearsed while the JVM runs. That finds the pages that it needs, so that nearly all
 * of them can be fetched in one call once the JVM is frozen. */
#include "snapshot/attempt.h"

#include "access/live/denial.h"
#include "base/clock.h"
#include "base/instant.h"
#include "hotspot/heap/oops.h"
#include "hotspot/reader_setup.h"
#include "hotspot/vm/thread_list.h"
#include "snapshot/copy.h"
#include "snapshot/settle.h"

/* Where the pause has no limit of its own. Waiting for a collection to end comes on top. */
#define READING_TIME (2 * HS_SECOND)
#define SETTLING_TIME HS_SECOND
#define LEAST_TIME_PER_STOP (12 * HS_MICROSECOND) /* with its reading and release */
#define CHECK_LIMIT 4                             /* of the sleepers, within one pause */
/* So few are checked sooner than a second pause would end. */
#define FEW_SLEEPERS 32
#define FREEZE_RETRIES 4
#define CONTENDED_RETRIES 16
#define CONTENTION_TIME (15 * HS_SECOND) /* longer than any pause of another hotstack */

typedef struct {
    hs_snapshot *snapshot;
    hs_query *query;
    hs_tactics *tactics;
    hs_freeze freeze;
    hs_copy_plan plan;
    bool checks_afterwards, lacks_time_to_check;
    hs_attempt_outcome outcome;
} attempt;

static void rehearse_all_threads(hs_snapshot *snapshot, hs_query *query)
{
    hs_snapshot_start_over(snapshot, query->results, hs_now() + READING_TIME);
    hs_query_rehearse(query, snapshot, snapshot->threads);
}

static void read_sleepers(void *context, hs_java_threads *threads)
{
    attempt *run = context;
    run->query->steps->read_ahead(run->query, run->snapshot, threads);
}

static void read_spared_threads(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_memory_forget(&snapshot->vm->memory);
    hs_reader_begin(&snapshot->reader, snapshot->vm, run->query->early_results);
    snapshot->reader.deadline = hs_now() + READING_TIME;
    hs_read_sleepers_ahead(&snapshot->reader, read_sleepers, run, &snapshot->read_ahead);
    if (run->query->steps->read_others_ahead && snapshot->read_ahead.by_address.count)
        run->query->steps->read_others_ahead(run->query, snapshot);
}

static void read_ahead(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_sleep_plan *sleep = &run->tactics->sleep;
    hs_snapshot_discard(snapshot, run->query->early_results);
    read_spared_threads(run);
    hs_rule_out_restless(snapshot, sleep);
    if (hs_spare_again(snapshot, sleep))
        read_spared_threads(run);
}

/* False if it is plain already that the freeze would be in vain. */
static bool prepare_for_freeze(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_query *query = run->query;
    hs_sleep_plan *sleep = &run->tactics->sleep;
    hs_memory *memory = &snapshot->vm->memory;
    bool reads_ahead = run->tactics->reads_ahead && query->early_results;
    if (reads_ahead)
        read_ahead(run);
    hs_memory_forget(memory);
    snapshot->reads_late = run->tactics->reads_late && reads_ahead && snapshot->is_copy &&
                           query->can_read_late && hs_can_read_late(snapshot);
    run->plan.emptyings = memory->emptyings;
    rehearse_all_threads(snapshot, query);
    if (hs_is_read_ahead_stale(&snapshot->reader, &snapshot->read_ahead))
        return false;
    hs_query_fetch_for_finish(query, snapshot);
    hs_await_tick(sleep);
    if (!reads_ahead || !sleep->is_quiet || sleep->spares_restless)
        hs_rule_out_restless(snapshot, sleep);
    hs_settle_on_sleepers(snapshot, query, sleep);
    run->checks_afterwards = run->tactics->checks_afterwards && snapshot->is_copy &&
                             sleep->is_quiet && sleep->spared_count > FEW_SLEEPERS;
    if (snapshot->is_copy)
        hs_plan_copy(snapshot, &run->plan);
    hs_memory_renew(memory);
    /* Clearing their memory takes time, which the JVM need not share. */
    hs_arena_reset(query->results);
    hs_arena_reset(&snapshot->reader.scratch);
    snapshot->threads = (hs_java_threads){0};
    return true;
}

/* To wait for a collection, the freeze must hold the threads that would start the next. */
static hs_attempt_outcome read_or_copy(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_query *query = run->query;
    hs_memory *memory = &snapshot->vm->memory;
    bool awaits_collection = run->tactics->sleep.sparing != HS_SPARE_QUIET;
    memory->pause_end = run->freeze.deadline;
    hs_settle_threads(snapshot, query->results, &run->freeze, run->freeze.began + SETTLING_TIME,
                      awaits_collection ? HS_COLLECTION_WAIT + query->collection_wait : 0);
    if (run->freeze.is_late || hs_is_pause_over(memory))
        return HS_ATTEMPT_LATE;
    if ((!awaits_collection && hs_is_collecting(snapshot->vm)) ||
        hs_is_read_ahead_stale(&snapshot->reader, &snapshot->read_ahead))
        return HS_ATTEMPT_COLLECTED;
    int64_t deadline = hs_within_pause(memory, hs_now() + READING_TIME);
    snapshot->is_copy =
        snapshot->is_copy && hs_complete_copy(snapshot, query, &run->plan, deadline);
    if (!snapshot->is_copy)
        hs_start_over_and_read(query, snapshot, deadline);
    hs_query_fetch_for_finish(query, snapshot);
    if (snapshot->reader.has_left_out_threads)
        return HS_ATTEMPT_LATE;
    return hs_is_pause_over(memory) ? HS_ATTEMPT_CUT_SHORT : HS_ATTEMPT_READ;
}

/* The first check finds those that were woken before the freeze. Later ones find only threads that
 * wake by themselves, and if there are several, no check will ever find none. */
static hs_error *read_until_none_wakes(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    for (int check = 1;; check++) {
        snapshot->is_frozen = true;
        run->outcome = run->freeze.is_late ? HS_ATTEMPT_LATE : read_or_copy(run);
        snapshot->is_frozen = false;
        int64_t check_end = hs_now() + run->tactics->sleep.check_time;
        run->lacks_time_to_check = run->freeze.deadline && check_end > run->freeze.deadline;
        if (run->outcome != HS_ATTEMPT_READ || run->checks_afterwards || run->lacks_time_to_check)
            return NULL;
        size_t woken;
        int64_t least_runs;
        HS_TRY(hs_stop_woken(snapshot, &run->freeze, &woken, &least_runs));
        if (!woken)
            return NULL;
        bool is_long = hs_now() - run->freeze.began > snapshot->limit.duration;
        if (check == CHECK_LIMIT || (check > 1 && woken > 2) || is_long) {
            run->tactics->sleep.restless_runs = least_runs / 2 + 1;
            run->outcome = HS_ATTEMPT_SLEEPERS_STIR;
            return NULL;
        }
        HS_TRY(hs_freeze_stop_added(&run->freeze));
        hs_memory_renew(&snapshot->vm->memory);
    }
}

static hs_error *read_frozen(void *context)
{
    attempt *run = context;
    hs_snapshot *snapshot = run->snapshot;
    int64_t collecting_time = snapshot->collecting_time;
    hs_hurry_tracer();
    hs_rule_out_due(snapshot); /* the tracer may have waited long for a processor */
    HS_TRY(hs_freeze_begin(&run->freeze));
    hs_error *error = read_until_none_wakes(run);
    snapshot->vm->memory.pause_end = 0;
    hs_freeze_end(&run->freeze);
    int64_t pause = run->freeze.pause - (snapshot->collecting_time - collecting_time);
    hs_count_pause(snapshot, pause > 0 ? pause : 0);
    return error;
}

/* Gives the reason if the JVM cannot be frozen. Another hotstack may have some thread; one in
 * another pid namespace shows as a mere refusal. */
static hs_error *freeze_with_retries(attempt *run)
{
    int64_t end = hs_now() + CONTENTION_TIME;
    for (int tries = 0;; tries++) {
        hs_error *denial = hs_run_as_tracer(read_frozen, run);
        pid_t contended = run->freeze.contended;
        if (!denial || run->freeze.failure ||
            tries >= (contended ? CONTENDED_RETRIES : FREEZE_RETRIES) || hs_now() > end)
            return denial;
        hs_error_free(denial);
        hs_sleep(5 * HS_MILLISECOND << (tries < FREEZE_RETRIES ? tries : FREEZE_RETRIES));
        while (contended && hs_now() <= end &&
               hs_is_thread_contended(run->snapshot->process, contended))
            hs_sleep(HS_MILLISECOND);
        hs_memory_renew(&run->snapshot->vm->memory);
    }
}

static hs_attempt_outcome freeze_and_check(attempt *run)
{
    hs_snapshot *snapshot = run->snapshot;
    if (!prepare_for_freeze(run))
        return HS_ATTEMPT_COLLECTED;
    /* There is no use in holding the JVM only to find that out. */
    size_t stop_count = snapshot->target->threads.count - run->tactics->sleep.spared_count;
    if (!snapshot->limit.is_strict && (int64_t)stop_count * LEAST_TIME_PER_STOP > run->freeze.limit)
        run->freeze.limit = 0;
    snapshot->denial = freeze_with_retries(run);
    snapshot->instant = hs_instant_now();
    if (snapshot->denial)
        return HS_ATTEMPT_DENIED;
    if (run->outcome != HS_ATTEMPT_READ && run->outcome != HS_ATTEMPT_CUT_SHORT)
        return run->outcome;
    if ((run->checks_afterwards || run->lacks_time_to_check) && !hs_have_all_slept(snapshot))
        return run->lacks_time_to_check ? HS_ATTEMPT_LATE : HS_ATTEMPT_SLEEPER_WOKE;
    if (!snapshot->is_copy)
        return run->outcome;
    if (hs_read_copy(snapshot, run->query))
        return HS_ATTEMPT_READ;
    return run->outcome == HS_ATTEMPT_READ ? HS_ATTEMPT_COPY_LACKS_PAGE : HS_ATTEMPT_LATE;
}

hs_error *hs_attempt_reading(hs_snapshot *snapshot, hs_query *query, hs_tactics *tactics,
                             hs_attempt_outcome *outcome)
{
    attempt run = {snapshot, query, tactics,
                   .freeze = {snapshot->process, snapshot->target, .limit = tactics->limit}};
    snapshot->is_copy = tactics->reads_copy && query->can_read_copy;
    hs_forget_read_ahead(&snapshot->read_ahead);
    HS_TRY(hs_list_sleepers(snapshot, query, &tactics->sleep));
    *outcome = freeze_and_check(&run);
    hs_arena_free(&run.plan.arena);
    return NULL;
}

void hs_read_running(hs_snapshot *snapshot, hs_query *query)
{
    hs_memory *memory = &snapshot->vm->memory;
    snapshot->is_copy = snapshot->reads_late = false;
    HS_EACH (thread, snapshot->target->threads)
        thread->has_exited = thread->has_registers = thread->is_read_ahead = thread->is_spared =
            false;
    hs_memory_renew(memory);
    hs_memory_fetch(memory);
    rehearse_all_threads(snapshot, query);
    hs_memory_renew(memory);
    hs_memory_fetch(memory);
    hs_start_over_and_read(query, snapshot, hs_now() + READING_TIME);
}
