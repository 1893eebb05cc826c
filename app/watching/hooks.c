#include "watching/hooks.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "child/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define HOOK_TIME (120 * HS_SECOND)
#define PREFIX "HOTSTACK_INCIDENT"

static watch_event event_of(const watch_hook *hook)
{
    return (watch_event){"hook", hook->pid, .folder = hook->folder};
}

void watch_queue_hook(watch_hooks *hooks, const watch_folder *folder, pid_t pid, const char *kind)
{
    if (!hooks->command)
        return;
    pthread_mutex_lock(&hooks->lock);
    char *path = hooks->count < WATCH_HOOK_LIMIT ? strdup(folder->path) : NULL;
    if (path)
        hooks->items[hooks->count++] = (watch_hook){path, kind, .pid = pid};
    pthread_mutex_unlock(&hooks->lock);
    if (!path)
        watch_log_event(hooks->log, (watch_event){"hook", pid, .folder = folder->path},
                        "the hook is not run for %s: too many wait for their turn", folder->path);
}

/* Nothing in it comes from the JVM. Its output goes where it cannot be taken for an event. */
static hs_error *start(const watch_hooks *hooks, watch_hook *hook)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    cli_words variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!hs_after(*variable, PREFIX))
            HS_PUSH(&arena, variables, *variable);
    HS_PUSH(&arena, variables, hs_arena_format(&arena, PREFIX "=%s", hook->folder));
    HS_PUSH(&arena, variables, hs_arena_format(&arena, PREFIX "_PID=%d", hook->pid));
    HS_PUSH(&arena, variables, hs_arena_format(&arena, PREFIX "_KIND=%s", hook->kind));
    HS_PUSH(&arena, variables, NULL);
    if (arena.failed)
        return hs_out_of_memory();
    HS_AUTO_FD int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const char *words[] = {"/bin/sh", "-c", hooks->command};
    hook->deadline = hs_now() + HOOK_TIME;
    return cli_start_child(&(cli_child_plan){{words, .count = HS_COUNT(words)},
                                             (char *const *)variables.items,
                                             .streams = {nothing, STDERR_FILENO, -1}},
                           &hook->child);
}

/* Returns whether it is over. */
static bool tend(watch_hooks *hooks, watch_hook *hook, int64_t latest)
{
    hs_error *error = hook->child.keeper ? NULL : start(hooks, hook);
    if (error) {
        watch_log_error(hooks->log, hook->pid, error);
        return true;
    }
    if (poll(&(struct pollfd){hook->child.control, POLLIN, 0}, 1, 0) > 0) {
        int status = cli_await_child(&hook->child);
        if (status && !hook->is_overdue)
            watch_log_event(hooks->log, event_of(hook), "the hook for %s failed, with status %d",
                            hook->folder, status);
        return true;
    }
    if (!hook->is_overdue && (hs_now() > hook->deadline || hs_now() > latest)) {
        hook->is_overdue = true;
        cli_signal_child(&hook->child, CLI_END_ALL);
        watch_log_event(hooks->log, event_of(hook), "the hook for %s has run out of time",
                        hook->folder);
    }
    return false;
}

static bool tend_all(watch_hooks *hooks, int64_t latest)
{
    size_t kept = 0;
    pthread_mutex_lock(&hooks->lock);
    for (watch_hook *hook = hooks->items; hook < hooks->items + hooks->count; hook++) {
        bool is_dropped = !hook->child.keeper && hs_now() > latest;
        if (is_dropped)
            watch_log_event(hooks->log, event_of(hook),
                            "the hook is not run for %s: the watch ends", hook->folder);
        if (is_dropped || (kept < WATCH_RUNNING_HOOK_LIMIT && tend(hooks, hook, latest)))
            free(hook->folder);
        else
            hooks->items[kept++] = *hook;
    }
    hooks->count = kept;
    pthread_mutex_unlock(&hooks->lock);
    return kept;
}

bool watch_tend_hooks(watch_hooks *hooks)
{
    return tend_all(hooks, INT64_MAX);
}

void watch_finish_hooks(watch_hooks *hooks, int64_t grace)
{
    for (int64_t latest = hs_now() + grace; tend_all(hooks, latest);)
        hs_sleep(20 * HS_MILLISECOND);
}
