/* The first attempt takes every chance of a short pause. Each failure gives up the one that failed,
 * until nothing is left that can. */
#include "snapshot/live_snapshot.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "base/instant.h"
#include "snapshot/attempt.h"
#include "snapshot/settle.h"

#define HEAP_READING_TIME (10 * HS_SECOND) /* in a pause that has no limit of its own */
#define COLLECTION_RETRIES 2
#define LIMITED_ATTEMPTS 2
#define STRICT_ATTEMPTS 4
#define SLICE_LIMIT 4
#define REST_PER_PAUSE 4 /* after one that ran out of time, the JVM gets to catch up */

typedef struct {
    int collections, stirrings, overruns, slices;
} failures;

hs_error *hs_open_live_snapshot(const hs_process *process, hs_snapshot *snapshot)
{
    snapshot->process = process;
    snapshot->heap_time = HEAP_READING_TIME;
    HS_TRY(hs_live_open(process, &snapshot->target));
    HS_TRY(hs_snapshot_open_vm(snapshot, HS_SOURCE_PROCESS));
    hs_memory_empty(&snapshot->vm->memory); /* the pages of its tables are not needed again */
    return NULL;
}

static void spare_fewer(hs_tactics *tactics, hs_sparing most)
{
    tactics->sleep.sparing = tactics->sleep.sparing < most ? tactics->sleep.sparing : most;
    tactics->reads_ahead = false;
}

/* In so long a pause some sleeper would wake, and all would have to be read again. */
static void lift_limit(hs_tactics *tactics)
{
    tactics->limit = 0;
    spare_fewer(tactics, HS_SPARE_NONE);
}

static void prepare(hs_snapshot *snapshot, hs_query *query, hs_tactics *tactics)
{
    hs_forget_read_ahead(&snapshot->read_ahead);
    if (query->steps->prepare)
        query->steps->prepare(query, snapshot);
    if (query->least_pause > tactics->limit && !snapshot->limit.is_strict)
        lift_limit(tactics);
}

/* Returns whether to try again. */
static bool allow_more_time(hs_snapshot *snapshot, hs_tactics *tactics, int overruns)
{
    if (snapshot->limit.is_strict && overruns == STRICT_ATTEMPTS)
        return false;
    hs_sleep(REST_PER_PAUSE * tactics->limit);
    if (!snapshot->limit.is_strict && overruns == LIMITED_ATTEMPTS)
        lift_limit(tactics);
    return true;
}

/* Returns whether to try again. */
static bool learn(hs_snapshot *snapshot, hs_query *query, hs_attempt_outcome outcome,
                  failures *count, hs_tactics *tactics)
{
    switch (outcome) {
    case HS_ATTEMPT_READ:
        return ++count->slices < SLICE_LIMIT && query->steps->needs_another_pause &&
               query->steps->needs_another_pause(query);
    case HS_ATTEMPT_CUT_SHORT:
    case HS_ATTEMPT_LATE:
        return allow_more_time(snapshot, tactics, ++count->overruns);
    case HS_ATTEMPT_COLLECTED:
        if (++count->collections > COLLECTION_RETRIES)
            spare_fewer(tactics, tactics->reads_ahead ? HS_SPARE_QUIET : HS_SPARE_DATED);
        return true;
    case HS_ATTEMPT_SLEEPER_WOKE:
        tactics->checks_afterwards = false;
        return true;
    case HS_ATTEMPT_SLEEPERS_STIR:
        if (count->stirrings++ || tactics->sleep.sparing == HS_SPARE_DATED)
            spare_fewer(tactics, HS_SPARE_NONE);
        return true;
    case HS_ATTEMPT_COPY_LACKS_PAGE:
        tactics->reads_copy = snapshot->reads_late;
        tactics->reads_late = false;
        return true;
    default:
        return false;
    }
}

static hs_error *read_at_one_instant(hs_snapshot *snapshot, hs_query *query, hs_tactics tactics)
{
    failures count = {0};
    hs_attempt_outcome outcome;
    for (;;) {
        if (!hs_await_quiet_heap(snapshot))
            spare_fewer(&tactics, HS_SPARE_DATED);
        if (query->needs_all_registers && !(tactics.reads_ahead && query->early_results))
            spare_fewer(&tactics, HS_SPARE_NONE);
        HS_TRY(hs_attempt_reading(snapshot, query, &tactics, &outcome));
        if (!learn(snapshot, query, outcome, &count, &tactics))
            break;
        if (outcome == HS_ATTEMPT_CUT_SHORT)
            prepare(snapshot, query, &tactics);
    }
    if (outcome == HS_ATTEMPT_LATE)
        snapshot->denial = hs_fail(HS_ERROR_TIMEOUT, "Allow a longer pause.",
                                   "its threads could not be stopped and read within %g ms",
                                   1000 * hs_seconds(snapshot->limit.duration));
    if (snapshot->denial)
        hs_read_running(snapshot, query);
    return NULL;
}

hs_error *hs_query_live(hs_snapshot *snapshot, hs_query *query)
{
    hs_tactics tactics = {.sleep = {.sparing = HS_SPARE_QUIET},
                          .reads_ahead = true,
                          .checks_afterwards = true,
                          .reads_copy = true,
                          .reads_late = true,
                          .limit = snapshot->limit.duration};
    prepare(snapshot, query, &tactics);
    if (query->never_pauses) {
        snapshot->instant = hs_instant_now();
        hs_start_over_and_read(query, snapshot, INT64_MAX);
    } else {
        HS_TRY(read_at_one_instant(snapshot, query, tactics));
        hs_close_schedules(snapshot->target);
    }
    return query->steps->finish(query, snapshot);
}
