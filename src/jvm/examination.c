#include "jvm/examination.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "analysis/wait_graph.h"
#include "base/clock.h"
#include "proc/cgroup.h"
#include "waits/heap/failures.h"
#include "waits/heap/waits_query.h"
#include "waits/heap_contents.h"
#include "waits/kernel_waits.h"
#include "waits/spin_watch.h"
#include "waits/vital_signs.h"

#define SECOND_WINDOW (320 * HS_MILLISECOND) /* three periods of a CPU quota */
#define LOOP_WINDOW (150 * HS_MILLISECOND)   /* for an attempt to end */
#define LOOP_INTERVAL (25 * HS_MILLISECOND)

static bool has_active_virtual_threads(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->is_virtual && (*thread)->still_seconds < 0 && !hs_is_idle(*thread))
            return true;
    return false;
}

/* Whether its queue grows then tells for how long it has been at its task. */
static bool has_polling_worker(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->works_for && (*thread)->works_for->queued > 0 && (*thread)->loop_depth > 0 &&
            (*thread)->completed_tasks >= 0 && hs_is_in_state(*thread, "TIMED_WAITING"))
            return true;
    return false;
}

static bool may_hold_up_others(const hs_thread *thread)
{
    return (!thread->is_daemon || thread->works_for) && !hs_is_idle(thread);
}

static bool has_thread_amid_attempt(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (may_hold_up_others(*thread) && hs_is_amid_attempt(*thread))
            return true;
    return false;
}

/* One look can miss a retry loop: a thread that has just taken a new TLAB shows few of its
 * failures, and one that was caught in the middle of a turn does not show its loop. */
static bool may_hide_retry_loop(const hs_dump *dump)
{
    HS_EACH (item, dump->threads) {
        const hs_thread *thread = *item;
        if (!may_hold_up_others(thread) || thread->still_seconds >= hs_seconds(SECOND_WINDOW))
            continue;
        int64_t failures = thread->fails_with ? thread->fails_with->failures : 0;
        if (thread->is_retrying ? failures < HS_LEAST_FAILURES : failures && thread->loop_depth < 0)
            return true;
    }
    return has_thread_amid_attempt(dump);
}

/* The kernel knows nothing of a virtual thread. But none has run since the last carrier has; and
 * one whose socket is silent has not been woken. */
static void date_virtual_threads(hs_dump *dump)
{
    double since_any = HS_UNKNOWN;
    HS_EACH (thread, dump->threads)
        if (hs_is_carrier(*thread) && (since_any < 0 || (*thread)->still_seconds < since_any))
            since_any = (*thread)->still_seconds > 0 ? (*thread)->still_seconds : 0;
    HS_EACH (item, dump->threads) {
        hs_thread *thread = *item;
        if (!thread->is_virtual || thread->still_seconds == 0)
            continue;
        double seconds = thread->carrier ? thread->carrier->still_seconds : since_any;
        if (thread->waits_on && thread->waits_on->silence > seconds)
            seconds = thread->waits_on->silence;
        if (thread->carrier || seconds >= HS_STILL_SECONDS)
            thread->still_seconds = seconds;
    }
}

static void look_again(hs_jvm *jvm, hs_waits_query *query, hs_waits_task task)
{
    if (jvm->probed)
        hs_memory_forget(&jvm->probed->vm->memory);
    hs_error_free(hs_run_query(jvm, hs_waits_query_for(query, task)));
}

static void watch_busy_threads(hs_jvm *jvm, hs_dump *dump)
{
    HS_AUTO_SNAPSHOT hs_snapshot snapshot = {.limit = jvm->pause_limit};
    hs_watch_busy_threads(&jvm->peer.process, &snapshot, SECOND_WINDOW, dump);
    hs_add_up_pauses(jvm, &snapshot);
}

/* Most JVMs need no second window. Returns whether there was one. */
static bool watch_further(hs_jvm *jvm, hs_waits_query *query, const hs_vitals *cgroup)
{
    hs_dump *dump = query->dump;
    bool is_busy = !jvm->probed && hs_has_busy_threads(dump);
    bool needs_progress = is_busy || has_active_virtual_threads(dump) || has_polling_worker(dump) ||
                          may_hide_retry_loop(dump);
    if (!needs_progress && cgroup->throttled_periods <= 0)
        return false;
    if (is_busy)
        watch_busy_threads(jvm, dump);
    else
        hs_sleep(SECOND_WINDOW);
    if (needs_progress)
        look_again(jvm, query, HS_READ_PROGRESS);
    for (int64_t end = hs_now() + LOOP_WINDOW; has_thread_amid_attempt(dump) && hs_now() < end;) {
        hs_sleep(LOOP_INTERVAL);
        look_again(jvm, query, HS_READ_LOOPS);
    }
    return true;
}

static void add_heap_contents(hs_jvm *jvm, const hs_report *vitals, hs_dump *dump)
{
    hs_report *histogram = NULL;
    if (hs_succeeded(hs_jvm_histogram(jvm, &histogram)) &&
        hs_succeeded(hs_jvm_find_keepers(jvm, histogram)))
        hs_add_heap_contents(dump, vitals, histogram);
    hs_report_free(histogram);
}

static void add_vital_signs(hs_jvm *jvm, unsigned flags, hs_waits_query *query,
                            hs_kernel_look *look)
{
    hs_dump *dump = query->dump;
    bool may_stop = !(flags & HS_DUMP_NO_FALLBACK);
    hs_vitals earlier = {0};
    if (look)
        hs_read_cgroup(look->process, &earlier);
    bool has_watched = look && may_stop && watch_further(jvm, query, &earlier);
    hs_report *report;
    HS_AUTO_ERROR hs_error *error = hs_jvm_vitals(jvm, NULL, &report);
    if (error) {
        hs_dump_add_note(dump, "the vital signs were not checked: %s", hs_error_message(error));
        return;
    }
    hs_add_vital_signs(dump, report, has_watched ? &earlier : NULL, look);
    dump->may_have_full_memory = hs_needs_heap_contents(dump, report);
    if (may_stop && !jvm->probed && dump->may_have_full_memory)
        add_heap_contents(jvm, report, dump);
    hs_report_free(report);
}

hs_error *hs_examine(hs_jvm *jvm, unsigned flags, const hs_map *sleepers, hs_dump *dump)
{
    /* Each page from a debug server would cost a round trip. */
    if (!(flags & (HS_DUMP_WAITS | HS_DUMP_VITALS)) || jvm->source == HS_SOURCE_REMOTE)
        return NULL;
    HS_AUTO_WAITS_QUERY hs_waits_query query = {0};
    HS_AUTO_KERNEL_LOOK hs_kernel_look look = {.process = &jvm->peer.process, .dump = dump};
    look.least_completed_period = jvm->probed ? HS_STILL_SECONDS : 0;
    bool is_live = jvm->source == HS_SOURCE_PROCESS;
    hs_waits_query_init(&query, dump, flags & HS_DUMP_VALUES);
    query.base.sleepers = sleepers;
    query.is_probe = jvm->probed;
    hs_error_free(hs_run_query(jvm, hs_waits_query_for(&query, HS_READ_WAITS)));
    if (is_live) {
        hs_read_kernel_waits(&look);
        date_virtual_threads(dump);
    }
    if (flags & HS_DUMP_VITALS)
        add_vital_signs(jvm, flags, &query, is_live ? &look : NULL);
    if (flags & HS_DUMP_VALUES && !(flags & HS_DUMP_NO_FALLBACK) &&
        hs_thread_with_role(dump, HS_ROLE_MATCHES_PATTERN))
        hs_error_free(hs_run_query(jvm, hs_waits_query_for(&query, HS_READ_PATTERNS)));
    return dump->arena.failed ? hs_out_of_memory() : NULL;
}
