#include "watching/watched_jvm.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/worker.h"
#include "sources/dump_results.h"
#include "sources/jvm_selection.h"
#include "watching/incident.h"
#include "watching/known_troubles.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/eventfd.h>

/* A JVM that is still starting cannot be seen into either. */
#define OBSTACLE_PROBES 3

struct watch_jvm {
    watch_shared *shared;
    pid_t pid;
    hs_jvm *jvm;
    hs_watcher *watcher;
    pthread_t thread;
    atomic_bool is_done;

    struct watch_orders orders; /* as last seen */
    unsigned captures;          /* that it has made */
    watch_series series;
    watch_troubles troubles;
    int64_t routine_at;
    uint64_t probes, obstructed_probes;
    hs_error_code last_failure; /* of an analysis, so that each is told once; or 0 */
};

static hs_error *take_dump(watch_jvm *self, unsigned flags)
{
    const cli_arguments *arguments = self->shared->arguments;
    hs_dump *dump;
    HS_TRY(hs_watcher_survey(
        self->watcher, flags | arguments->flags | (arguments->shows_values ? HS_DUMP_VALUES : 0),
        &dump));
    watch_extend_series(&self->series, dump, self->troubles.stuck_after);
    return NULL;
}

static bool write_incident(watch_jvm *self, const char *kind, const hs_analysis *analysis,
                           watch_folder *folder)
{
    watch_shared *shared = self->shared;
    hs_report *vitals = NULL;
    hs_error_free(hs_jvm_vitals(self->jvm, shared->options, &vitals));
    hs_error *error = watch_write_incident(&shared->store, self->pid, kind, &self->series, analysis,
                                           vitals, folder);
    hs_report_free(vitals);
    if (error)
        watch_log_error(&shared->log, self->pid, error);
    else
        watch_queue_hook(&shared->hooks, folder, self->pid, kind);
    return !error;
}

static void print_analysis(const hs_analysis *analysis)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_error_free(hs_analysis_render(analysis, &(hs_view){0}, hs_buffer_sink(&text)));
    watch_print(hs_buffer_text(&text), text.length);
}

static hs_error *analyze(watch_jvm *self, bool is_capture)
{
    watch_shared *shared = self->shared;
    self->routine_at = hs_now() + hs_timeout(shared->arguments->analyze_every);
    HS_TRY(take_dump(self, HS_DUMP_VIRTUAL | HS_DUMP_VITALS));
    hs_analysis *analysis;
    HS_TRY(hs_analyze((const hs_dump *const *)self->series.dumps, self->series.count, &analysis));
    const char *kind = watch_match_findings(&self->troubles, analysis);
    bool fails = cli_has_failing_finding(analysis, shared->arguments->fail_on);
    is_capture |= fails && !kind; /* a known trouble has become worse */
    watch_folder folder;
    bool has_folder =
        (kind || is_capture) && write_incident(self, kind ? kind : "capture", analysis, &folder);
    if (has_folder && is_capture)
        watch_log_event(&shared->log, (watch_event){"capture", self->pid, .folder = folder.path},
                        "captured in %s", folder.path);
    watch_log_changes(&self->troubles, analysis, has_folder ? &folder : NULL);
    if (fails || (is_capture && self->orders.prints_analysis))
        print_analysis(analysis);
    if (fails)
        shared->has_failing_finding = true;
    hs_analysis_free(analysis);
    eventfd_write(shared->news, 1);
    return NULL;
}

static bool wants_analysis(const watch_jvm *self, hs_probe_result result)
{
    int64_t now = hs_now(), recheck_at = self->troubles.recheck_at;
    return result == HS_PROBE_SUSPICIOUS || now >= self->routine_at ||
           (recheck_at && now >= recheck_at) ||
           (result == HS_PROBE_EASED && watch_has_open_trouble(&self->troubles));
}

static void note_obstacle(watch_jvm *self)
{
    const hs_error *obstacle = hs_watcher_obstacle(self->watcher);
    self->obstructed_probes = obstacle ? self->obstructed_probes + 1 : 0;
    if (self->obstructed_probes == OBSTACLE_PROBES)
        watch_log_event(&self->shared->log, (watch_event){"limited", .pid = self->pid},
                        "it cannot be probed, so it is asked for a dump every few seconds: %s",
                        hs_error_message(obstacle));
}

/* The first dump is only there to be the one before. A JVM that lives for less than an interval is
 * never paused. */
static hs_error *act(watch_jvm *self, hs_probe_result result)
{
    bool is_capture = self->captures != self->orders.captures;
    self->captures = self->orders.captures;
    if (!is_capture && (self->probes++ == 0 || !hs_watcher_may_pause(self->watcher)))
        return NULL;
    bool is_wanted = is_capture || wants_analysis(self, result);
    /* Many virtual threads take long to read, and the analysis is waiting. */
    if (!self->series.count && !self->last_failure)
        HS_TRY(take_dump(self, is_wanted ? 0 : HS_DUMP_VIRTUAL));
    if (!is_wanted)
        return NULL;
    self->troubles.recheck_at = 0;
    HS_TRY(analyze(self, is_capture));
    self->last_failure = 0;
    malloc_trim(0);
    return NULL;
}

/* False once the JVM has exited. */
static bool run_round(watch_jvm *self)
{
    hs_probe_result result;
    bool is_capture = self->captures != self->orders.captures;
    HS_AUTO_ERROR hs_error *error = hs_watcher_probe(self->watcher, &result);
    note_obstacle(self);
    if (!error)
        error = act(self, result);
    if (!error)
        return true;
    hs_error_code code = hs_error_get_code(error);
    if (code == HS_ERROR_NO_PROCESS || hs_jvm_has_exited(self->jvm))
        return false;
    if (code != self->last_failure || is_capture)
        watch_log_error(&self->shared->log, self->pid, hs_error_take(&error));
    self->last_failure = code;
    return true;
}

/* False once the watch stops. A capture that was asked for before that is still made. */
static bool await_round(watch_jvm *self, int64_t due_at)
{
    watch_shared *shared = self->shared;
    struct timespec due = hs_timespec(due_at);
    pthread_mutex_lock(&shared->lock);
    while (!shared->orders.is_stopping && shared->orders.captures == self->captures &&
           pthread_cond_clockwait(&shared->orders_changed, &shared->lock, CLOCK_MONOTONIC, &due) !=
               ETIMEDOUT)
        continue;
    self->orders = shared->orders;
    pthread_mutex_unlock(&shared->lock);
    return self->orders.captures != self->captures ||
           (!self->orders.is_stopping && !shared->has_failing_finding);
}

static void *keep_watch(void *context)
{
    watch_jvm *self = context;
    bool lives = true;
    for (int64_t due_at = 0; lives && await_round(self, due_at);) {
        due_at = hs_now() + self->shared->interval;
        lives = run_round(self);
        self->captures = self->orders.captures;
    }
    if (self->last_failure && !self->series.count)
        self->shared->has_missed_jvm = true;
    else
        self->shared->has_seen_jvm = true;
    if (!lives) {
        watch_end_troubles(&self->troubles);
        watch_log_event(&self->shared->log, (watch_event){"exited", .pid = self->pid},
                        "it has exited");
    }
    self->is_done = true;
    eventfd_write(self->shared->news, 1);
    return NULL;
}

static void free_jvm(watch_jvm *self)
{
    watch_free_series(&self->series);
    hs_watcher_close(self->watcher);
    hs_jvm_close(self->jvm);
    free(self);
}

static hs_error *start(watch_jvm *self, const hs_jvm_info *info)
{
    watch_shared *shared = self->shared;
    HS_TRY(cli_open_jvm(shared->arguments, self->pid, &self->jvm));
    if (info->attach_obstacle && info->outside_obstacle && !cli_has_jvm_filter(shared->arguments) &&
        hs_error_get_code(info->outside_obstacle) == HS_ERROR_PERMISSION &&
        hs_error_get_code(info->attach_obstacle) == HS_ERROR_PERMISSION)
        return hs_add_hint_of(
            hs_fail(HS_ERROR_PERMISSION, NULL, "%s", hs_error_message(info->outside_obstacle)),
            info->outside_obstacle);
    HS_TRY(hs_watcher_open(self->jvm, shared->options, &self->watcher));
    watch_log_event(&shared->log, (watch_event){"watching", .pid = self->pid}, "watching %s",
                    *info->main_class ? info->main_class : "a JVM");
    int number = hs_start_thread(&self->thread, keep_watch, self);
    return number ? hs_fail_errno(number, NULL, "cannot watch process %d", self->pid) : NULL;
}

hs_error *watch_start_jvm(watch_shared *shared, const hs_jvm_info *info, watch_jvm **jvm)
{
    watch_jvm *self = *jvm = calloc(1, sizeof *self);
    if (!self)
        return hs_out_of_memory();
    self->shared = shared;
    self->pid = self->troubles.pid = info->pid;
    self->captures = shared->orders.captures; /* only this thread changes them */
    self->troubles.log = &shared->log;
    self->troubles.stuck_after = hs_timeout(cli_stuck_after(shared->arguments));
    self->routine_at = hs_now() + hs_timeout(shared->arguments->analyze_every);
    hs_error *error = start(self, info);
    if (error) {
        free_jvm(self);
        *jvm = NULL;
    }
    return error;
}

bool watch_is_jvm_done(const watch_jvm *jvm)
{
    return jvm->is_done;
}

bool watch_join_jvm(watch_jvm *jvm, int64_t deadline)
{
    if (!hs_join_thread(jvm->thread, deadline))
        return false;
    free_jvm(jvm);
    return true;
}
