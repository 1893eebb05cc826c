/* hotstack watch: the main thread finds JVMs, takes signals, and tends the command and the hooks.
 */
#include "base/clock.h"
#include "base/file.h"
#include "base/quantities.h"
#include "cli/jvm_name.h"
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"
#include "watching/watched_jvm.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define JVM_LIMIT 256
#define MIB 1048576.0
#define KEPT_MEMORY (8 << 20)
#define HOOK_TICK (100 * HS_MILLISECOND)
#define ANALYSIS_GRACE (15 * HS_SECOND) /* for one that is under way when the watch ends */
#define HOOK_GRACE (10 * HS_SECOND)
#define HURRIED_HOOK_GRACE (2 * HS_SECOND) /* after a signal */

typedef struct {
    watch_shared shared;
    watch_jvm *jvms[JVM_LIMIT];
    size_t jvm_count;
    hs_jvm_finder *finder; /* NULL if pids were given */
    pid_t ancestor;
    cli_child command; /* its keeper is 0 if there is none */
    int signals;
    bool was_signalled;
} watch;

static hs_error *add_jvm(watch *self, const hs_jvm_info *info)
{
    if (self->jvm_count == JVM_LIMIT)
        return hs_fail(HS_ERROR_UNSUPPORTED, "Start another watch for it.",
                       "process %d is beyond the limit of %d JVMs", info->pid, JVM_LIMIT);
    HS_TRY(watch_start_jvm(&self->shared, info, &self->jvms[self->jvm_count]));
    self->jvm_count++;
    return NULL;
}

/* `pids` has those so far. Two watchers of one JVM would each take their share of its time. */
static hs_error *add_named_jvm(watch *self, pid_t pid, pid_t pids[JVM_LIMIT + 1])
{
    hs_jvm *jvm;
    hs_jvm_list *list = NULL;
    HS_TRY(cli_open_jvm(self->shared.arguments, pid, &jvm));
    pids[self->jvm_count] = hs_jvm_pid(jvm);
    size_t first = 0;
    while (pids[first] != hs_jvm_pid(jvm))
        first++;
    hs_error *error = first == self->jvm_count ? hs_jvm_describe(jvm, &list) : NULL;
    if (list)
        error = add_jvm(self, hs_jvm_list_at(list, 0));
    hs_jvm_list_free(list);
    hs_jvm_close(jvm);
    return error;
}

static void add_named_jvms(watch *self)
{
    const cli_arguments *arguments = self->shared.arguments;
    pid_t pids[JVM_LIMIT + 1];
    for (int i = 0; i < arguments->operand_count; i++)
        if (cli_report(add_named_jvm(self, cli_parse_pid(arguments->operands[i]), pids)))
            self->shared.has_missed_jvm = true;
}

/* False once the ancestor has gone. */
static bool add_new_jvms(watch *self, bool is_first)
{
    hs_jvm_list *list;
    HS_AUTO_ERROR hs_error *error = hs_list_new_jvms(self->finder, self->ancestor, &list);
    if (error) {
        bool is_gone = hs_error_get_code(error) == HS_ERROR_NO_PROCESS;
        if (is_first)
            self->shared.has_missed_jvm = true;
        if (is_first || !is_gone)
            watch_log_error(&self->shared.log, 0, hs_error_take(&error));
        return !is_gone;
    }
    if (is_first && hs_jvm_list_note(list))
        watch_log_event(&self->shared.log, (watch_event){.name = "limited"}, "%s",
                        hs_jvm_list_note(list));
    for (size_t i = 0; i < hs_jvm_list_count(list); i++) {
        const hs_jvm_info *info = hs_jvm_list_at(list, i);
        if (!cli_is_jvm_named(self->shared.arguments->jvm_pattern, info) ||
            !(error = add_jvm(self, info)))
            continue;
        if (hs_error_get_code(error) != HS_ERROR_NO_PROCESS)
            self->shared.has_missed_jvm = true;
        watch_log_error(&self->shared.log, info->pid, hs_error_take(&error));
    }
    hs_jvm_list_free(list);
    if (is_first && !self->jvm_count && !self->command.keeper)
        watch_log_event(&self->shared.log, (watch_event){.name = "waiting"},
                        "no JVM matches yet; any that starts will be watched");
    return true;
}

static void drop_done_jvms(watch *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->jvm_count; i++)
        if (!watch_is_jvm_done(self->jvms[i]) ||
            !watch_join_jvm(self->jvms[i], hs_now() + HS_SECOND))
            self->jvms[kept++] = self->jvms[i];
    self->jvm_count = kept;
}

static void give_orders(watch *self, struct watch_orders more)
{
    watch_shared *shared = &self->shared;
    if (more.captures && !self->jvm_count)
        watch_log_event(&shared->log, (watch_event){.name = "error"}, "there is no JVM to capture");
    pthread_mutex_lock(&shared->lock);
    shared->orders.captures += more.captures;
    shared->orders.prints_analysis |= more.prints_analysis;
    shared->orders.is_stopping |= more.is_stopping;
    pthread_cond_broadcast(&shared->orders_changed);
    pthread_mutex_unlock(&shared->lock);
}

static hs_error *catch_signals(watch *self)
{
    static const int caught[] = {SIGUSR1, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < HS_COUNT(caught); i++) {
        struct sigaction action;
        if (caught[i] != SIGHUP || sigaction(SIGHUP, NULL, &action) != 0 ||
            action.sa_handler != SIG_IGN) /* nohup holds */
            sigaddset(&set, caught[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    self->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    self->shared.news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return self->signals < 0 || self->shared.news < 0
               ? hs_fail_errno(errno, NULL, "cannot wait for signals")
               : NULL;
}

/* What a terminal sends has reached the command already. */
static void take_signals(watch *self)
{
    for (struct signalfd_siginfo info; read(self->signals, &info, sizeof info) > 0;) {
        bool is_from_keyboard =
            info.ssi_code == SI_KERNEL && (info.ssi_signo == SIGINT || info.ssi_signo == SIGQUIT);
        if (info.ssi_signo == SIGUSR1 && self->finder)
            add_new_jvms(self, false);
        if (info.ssi_signo == SIGUSR1)
            give_orders(self, (struct watch_orders){.captures = 1});
        else if (self->command.keeper && !is_from_keyboard)
            cli_signal_child(&self->command, (int)info.ssi_signo);
        else if (!self->command.keeper && info.ssi_signo != SIGUSR2)
            self->was_signalled = true;
    }
}

static hs_error *begin(watch *self)
{
    watch_shared *shared = &self->shared;
    const cli_arguments *arguments = shared->arguments;
    HS_TRY(catch_signals(self));
    HS_TRY(watch_open_store(&shared->store, arguments->incident_directory,
                            (int64_t)(arguments->max_size * MIB), &shared->log));
    HS_TRY(hs_options_create(&shared->options));
    hs_options_set_stuck_after(shared->options, cli_stuck_after(arguments));
    hs_options_set_unmasked(shared->options, arguments->shows_values);
    if (!arguments->operand_count)
        HS_TRY(hs_jvm_finder_create(&self->finder));
    self->ancestor = arguments->ancestor_pid ? cli_parse_pid(arguments->ancestor_pid) : 0;
    cli_words words = {(const char **)arguments->watched_command, 0, 0};
    while (words.items && words.items[words.count])
        words.count++;
    if (words.count) {
        HS_TRY(
            cli_start_child(&(cli_child_plan){words, .streams = {-1, -1, -1}, .outlives_us = true},
                            &self->command));
        self->ancestor = self->command.keeper;
    }
    return NULL;
}

typedef enum { END_OF_JVMS, END_OF_COMMAND, END_OF_TIME } ending;

static ending run(watch *self)
{
    watch_shared *shared = &self->shared;
    double time_limit = shared->arguments->time_limit;
    int64_t search_at = 0, end = time_limit > 0 ? hs_now() + hs_timeout(time_limit) : INT64_MAX;
    bool is_following = self->finder, has_command = self->command.keeper;
    add_named_jvms(self);
    for (;;) {
        if (is_following && hs_now() >= search_at) {
            is_following = add_new_jvms(self, !search_at);
            search_at = hs_now() + (shared->interval < HS_SECOND ? shared->interval : HS_SECOND);
        }
        drop_done_jvms(self);
        if (shared->has_failing_finding || self->was_signalled ||
            (!has_command && (shared->log.has_lost_reader || (!is_following && !self->jvm_count))))
            return END_OF_JVMS;
        if (hs_now() >= end)
            return END_OF_TIME;
        int64_t due_at = is_following ? search_at : hs_now() + HS_SECOND;
        if (watch_tend_hooks(&shared->hooks) && hs_now() + HOOK_TICK < due_at)
            due_at = hs_now() + HOOK_TICK;
        int64_t left = (due_at < end ? due_at : end) - hs_now();
        struct timespec wait = hs_timespec(left > 0 ? left : 0);
        struct pollfd events[] = {{self->signals, POLLIN, 0},
                                  {shared->news, POLLIN, 0},
                                  {has_command ? self->command.control : -1, POLLIN, 0}};
        ppoll(events, HS_COUNT(events), &wait, NULL);
        eventfd_read(shared->news, &(eventfd_t){0});
        take_signals(self);
        if (events[2].revents)
            return END_OF_COMMAND;
    }
}

/* False if a thread is still at work, so that nothing may be freed. */
static bool stop_jvms(watch *self, bool captures)
{
    give_orders(self, (struct watch_orders){captures, captures, .is_stopping = true});
    int64_t deadline = hs_now() + ANALYSIS_GRACE;
    bool is_idle = true;
    for (size_t i = 0; i < self->jvm_count; i++)
        is_idle &= watch_join_jvm(self->jvms[i], deadline);
    if (!is_idle) {
        self->shared.has_missed_jvm = true;
        watch_log_event(&self->shared.log, (watch_event){.name = "error"},
                        "a look at a JVM was still under way %s after the watch had ended, so a "
                        "trouble may have been missed",
                        hs_duration_text(hs_seconds(ANALYSIS_GRACE)).text);
    }
    return is_idle;
}

static int end_command(watch *self, ending reason)
{
    if (reason == END_OF_COMMAND)
        return cli_await_child(&self->command);
    watch_event event = {.name = "failed"};
    if (reason == END_OF_TIME)
        watch_log_event(&self->shared.log, event, "ending the command, which has had its %s",
                        hs_duration_text(self->shared.arguments->time_limit).text);
    else
        watch_log_event(&self->shared.log, event, "ending the command, because of that finding");
    cli_end_child(&self->command);
    return EXIT_FINDINGS;
}

static int status_without_command(watch *self, ending reason)
{
    watch_shared *shared = &self->shared;
    if (shared->has_failing_finding)
        return EXIT_FINDINGS;
    if (shared->has_missed_jvm)
        return shared->has_seen_jvm ? EXIT_PARTIAL : EXIT_FAILED;
    if (shared->has_seen_jvm || reason != END_OF_TIME)
        return EXIT_COMPLETE;
    watch_log_event(&shared->log, (watch_event){.name = "error"},
                    "no JVM has matched in that time");
    return EXIT_FAILED;
}

int cli_watch(const cli_arguments *arguments, cli_output *output)
{
    (void)output;
    static watch self; /* it outlasts a thread that does not end in time */
    watch_shared *shared = &self.shared;
    *shared = (watch_shared){
        arguments,
        .interval = hs_timeout(arguments->interval > 0 ? arguments->interval : CLI_PROBE_INTERVAL),
        .hooks = {arguments->hook, &shared->log, .lock = PTHREAD_MUTEX_INITIALIZER},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .orders_changed = PTHREAD_COND_INITIALIZER,
    };
    /* Each probe uses again the memory of the one before, whichever thread made that. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    if (!watch_open_log(&shared->log, arguments) || cli_report(begin(&self)))
        return EXIT_FAILED;
    ending reason = run(&self);
    if (reason == END_OF_TIME && self.command.keeper)
        add_new_jvms(&self, false);
    bool is_idle = stop_jvms(&self, reason == END_OF_TIME && self.command.keeper);
    watch_tend_hooks(&shared->hooks);
    int status =
        self.command.keeper ? end_command(&self, reason) : status_without_command(&self, reason);
    watch_finish_hooks(&shared->hooks, self.was_signalled ? HURRIED_HOOK_GRACE : HOOK_GRACE);
    if (!is_idle)
        _exit(status);
    hs_jvm_finder_free(self.finder);
    hs_options_free(shared->options);
    return status;
}
