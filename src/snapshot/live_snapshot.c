/* The query is rehearsed while the JVM runs. That finds the pages that it needs, so that nearly all
 * of them can be fetched in one call once the JVM is frozen. */
#include "snapshot/live_snapshot.h"

#include "access/live/denial.h"
#include "access/live/live_target.h"
#include "base/instant.h"
#include "snapshot/copy.h"
#include "snapshot/settle.h"

/* How long the JVM is kept frozen for each; waiting for a collection to end comes on top. */
#define READING_TIME (2 * HS_SECOND)
#define SETTLING_TIME HS_SECOND
#define HEAP_READING_TIME (10 * HS_SECOND)
/* Sleepers that keep waking are all stopped after so many readings, or so much time. */
#define SPARING_ROUNDS 4
#define SPARING_TIME (50 * HS_MILLISECOND)
#define FREEZE_RETRIES 4
#define CONTENDED_RETRIES 16
#define CONTENTION_TIME (15 * HS_SECOND) /* longer than any pause of another hotstack */

typedef struct {
    hs_snapshot *snapshot;
    hs_query *query;
    const hs_process *process;
    hs_freeze freeze;
    hs_copy_plan plan;
} live_run;

hs_error *hs_open_live_snapshot(const hs_process *process, hs_snapshot *snapshot)
{
    snapshot->process = process;
    snapshot->heap_time = HEAP_READING_TIME;
    HS_TRY(hs_live_open(process, &snapshot->target));
    return hs_snapshot_open_vm(snapshot, HS_SOURCE_PROCESS);
}

static void rehearse_all_threads(live_run *run)
{
    hs_snapshot_start_over(run->snapshot, run->query->results, hs_now() + READING_TIME);
    hs_query_rehearse(run->query, run->snapshot, run->snapshot->threads);
}

/* One that sleeps within Java code or the VM may need its registers read. The VM's own threads are
 * not spared, since a collection would wake one after another. */
static void spare_sleepers(live_run *run)
{
    hs_snapshot *snapshot = run->snapshot;
    if (!run->query->sleepers)
        return;
    bool may_spare = !run->query->needs_all_registers && !run->query->spares_none;
    HS_EACH (thread, snapshot->threads) {
        hs_os_thread *os = thread->os;
        if (os && (os->sleeper = hs_map_get(run->query->sleepers, (uint64_t)os->id)))
            os->is_spared = may_spare && os->sleeper->runs == os->runs && os->state == 'S' &&
                            !hs_is_in_motion(&snapshot->reader, thread);
    }
}

static void prepare_for_freeze(live_run *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_query *query = run->query;
    hs_await_end_of_collection(snapshot->vm);
    hs_memory_forget(&snapshot->vm->memory);
    rehearse_all_threads(run);
    spare_sleepers(run);
    hs_query_fetch_for_finish(query, snapshot);
    if (snapshot->is_copy)
        hs_plan_copy(snapshot, run->process, &run->plan);
    hs_memory_renew(&snapshot->vm->memory);
    /* Clearing their memory takes time, which the JVM need not share. */
    hs_arena_reset(query->results);
    hs_arena_reset(&snapshot->reader.scratch);
    snapshot->threads = (hs_java_threads){0};
}

static void read_or_copy(live_run *run)
{
    hs_snapshot *snapshot = run->snapshot;
    int64_t deadline = run->freeze.began + SETTLING_TIME + READING_TIME - snapshot->pause;
    hs_settle_threads(snapshot, run->query->results, &run->freeze, deadline - READING_TIME,
                      run->query->collection_wait);
    snapshot->is_copy =
        snapshot->is_copy && hs_complete_copy(snapshot, run->query, &run->plan, deadline);
    if (!snapshot->is_copy)
        hs_start_over_and_read(run->query, snapshot, deadline);
    hs_query_fetch_for_finish(run->query, snapshot);
}

static hs_error *read_frozen(void *context)
{
    live_run *run = context;
    hs_snapshot *snapshot = run->snapshot;
    HS_TRY(hs_freeze_begin(&run->freeze));
    bool has_woken = true;
    for (int round = 1; has_woken; round++) {
        snapshot->is_frozen = true;
        if (round > 1)
            hs_memory_renew(&snapshot->vm->memory);
        read_or_copy(run);
        snapshot->is_frozen = false;
        bool spares_none = round >= SPARING_ROUNDS || hs_now() - run->freeze.began > SPARING_TIME;
        HS_TRY(hs_freeze_stop_woken(&run->freeze, spares_none, &has_woken));
    }
    hs_freeze_end(&run->freeze);
    snapshot->pause += run->freeze.pause;
    snapshot->pause_count++;
    return NULL;
}

/* For a JVM that may not be stopped. The query gets two looks, and can trust what both agree on. */
static void read_running(live_run *run)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_memory *memory = &snapshot->vm->memory;
    snapshot->is_copy = false;
    HS_EACH (thread, snapshot->target->threads) {
        thread->has_exited = false;
        thread->has_registers = false;
    }
    hs_memory_fetch(memory);
    rehearse_all_threads(run);
    hs_memory_renew(memory);
    hs_memory_fetch(memory);
    hs_start_over_and_read(run->query, snapshot, hs_now() + READING_TIME);
}

/* Gives the reason if the JVM cannot be frozen. Another hotstack may have some thread; one in
 * another pid namespace shows as a mere refusal. Each try stops the threads that it did get, so
 * there are few. */
static hs_error *freeze_with_retries(live_run *run)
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
        while (contended && hs_now() <= end && hs_is_thread_contended(run->process, contended))
            hs_sleep(HS_MILLISECOND);
    }
}

static hs_error *freeze_once(live_run *run, bool may_copy)
{
    hs_snapshot *snapshot = run->snapshot;
    hs_query *query = run->query;
    if (query->steps->prepare)
        query->steps->prepare(query, snapshot);
    snapshot->is_copy = may_copy && query->can_read_copy && !query->never_pauses;
    if (query->never_pauses) {
        snapshot->instant = hs_instant_now();
        hs_start_over_and_read(query, snapshot, INT64_MAX);
        return NULL;
    }
    HS_TRY(hs_live_list_threads(run->process, snapshot->target));
    run->freeze = (hs_freeze){.process = run->process, .target = snapshot->target};
    prepare_for_freeze(run);
    snapshot->denial = freeze_with_retries(run);
    snapshot->instant = hs_instant_now();
    return NULL;
}

static hs_error *read_at_one_instant(live_run *run)
{
    hs_snapshot *snapshot = run->snapshot;
    HS_TRY(freeze_once(run, true));
    if (!snapshot->denial && snapshot->is_copy && !hs_read_copy(snapshot, run->query))
        HS_TRY(freeze_once(run, false));
    if (snapshot->denial)
        read_running(run);
    return NULL;
}

hs_error *hs_query_live(hs_snapshot *snapshot, const hs_process *process, hs_query *query)
{
    live_run run = {.snapshot = snapshot, .query = query, .process = process};
    hs_error *error = read_at_one_instant(&run);
    hs_arena_free(&run.plan.arena);
    return error ? error : query->steps->finish(query, snapshot);
}
