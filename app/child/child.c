#include "child/child.h"

#include "base/file.h"
#include "child/keeper.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn_keeper(const cli_child_plan *plan, int control, pid_t *keeper)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    const char **words = hs_arena_array(&arena, plan->words.count + 4, sizeof *words);
    if (!words)
        return ENOMEM;
    words[0] = CLI_KEEPER_NAME;
    words[1] = hs_arena_format(&arena, "%d", control);
    words[2] = plan->outlives_us ? "stay" : "end";
    memcpy(words + 3, plan->words.items, plan->words.count * sizeof *words);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, control, control); /* keeps it open */
    for (int stream = 0; stream < (int)HS_COUNT(plan->streams); stream++)
        if (plan->streams[stream] >= 0)
            posix_spawn_file_actions_adddup2(&actions, plan->streams[stream], stream);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int number = posix_spawn(keeper, "/proc/self/exe", &actions, &attributes, (char **)words,
                             plan->environment ? plan->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return number;
}

hs_error *cli_start_child(const cli_child_plan *plan, cli_child *child)
{
    int ends[2] = {-1, -1};
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, no status could be had */
    int number = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0
                     ? errno
                     : spawn_keeper(plan, ends[1], &child->keeper);
    hs_close(&ends[1]);
    if (number)
        hs_close(&ends[0]);
    child->control = ends[0];
    return number ? hs_fail_errno(number, NULL, "cannot run %s", plan->words.items[0]) : NULL;
}

void cli_signal_child(const cli_child *child, int number)
{
    send(child->control, &(unsigned char){(unsigned char)number}, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

int cli_await_child(cli_child *child)
{
    int status = 0;
    while (waitpid(child->keeper, &status, 0) < 0 && errno == EINTR)
        continue;
    hs_close(&child->control);
    return cli_exit_status_of(status);
}

void cli_end_child(cli_child *child)
{
    cli_signal_child(child, CLI_END_ALL);
    cli_await_child(child);
}
