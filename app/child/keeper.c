#include "child/keeper.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* From SIGTERM to SIGKILL: a JVM gets time for its shutdown hooks, and ssh needs none. */
#define COMMAND_GRACE (3 * HS_SECOND)
#define HELPER_GRACE (300 * HS_MILLISECOND)
#define KILLING_TIME (3 * HS_SECOND) /* one in uninterruptible sleep may never go */
#define TOLD_LIMIT 4096
enum { CANNOT_RUN = 126, NOT_FOUND = 127, KILLED_BY = 128 };

typedef struct {
    pid_t command; /* 0 once it has been reaped */
    int status;
    pid_t told[TOLD_LIMIT]; /* those that have had their SIGTERM */
    size_t told_count;
} keeper;

int cli_exit_status_of(int status)
{
    return WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);
}

/* False if no child is left. */
static bool reap(keeper *self)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        if (pid == self->command) {
            self->status = cli_exit_status_of(status);
            self->command = 0;
        }
    return pid == 0;
}

/* Its pid cannot pass to another process before we have reaped it. */
static bool is_own_child(pid_t pid)
{
    siginfo_t info;
    return pid > 1 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static bool tell_once(keeper *self, pid_t pid)
{
    for (size_t i = 0; i < self->told_count; i++)
        if (self->told[i] == pid)
            return false;
    if (self->told_count < TOLD_LIMIT)
        self->told[self->told_count++] = pid;
    return true;
}

static void signal_children(keeper *self, bool kills)
{
    HS_AUTO_DIR DIR *processes = hs_open_directory(AT_FDCWD, "/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = hs_parse_count(entry->d_name);
        if (is_own_child(pid) && (kills || tell_once(self, pid)))
            kill(pid, kills ? SIGKILL : SIGTERM);
    }
}

/* As each process dies, its children become ours. */
static void end_all(keeper *self, int64_t grace)
{
    int64_t kill_at = hs_now() + grace;
    while (reap(self) && hs_now() < kill_at + KILLING_TIME) {
        signal_children(self, hs_now() >= kill_at);
        hs_sleep(20 * HS_MILLISECOND);
    }
}

static void run(char **words)
{
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], words);
    int number = errno;
    cli_say("cannot run %s: %s", words[0], strerror(number));
    _exit(number == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* It was started with all signals blocked, so only SIGKILL ends it early. */
int cli_keep(int argc, char **argv)
{
    int control = argc > 3 ? hs_parse_count(argv[1]) : -1;
    sigset_t exits;
    sigemptyset(&exits);
    sigaddset(&exits, SIGCHLD);
    HS_AUTO_FD int ended = signalfd(-1, &exits, SFD_CLOEXEC);
    if (ended < 0 || fcntl(control, F_SETFD, FD_CLOEXEC) != 0)
        return EXIT_USAGE;
    bool stays = hs_equal(argv[2], "stay");
    prctl(PR_SET_NAME, CLI_KEEPER_NAME);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    keeper self = {.command = fork(), .status = KILLED_BY + SIGKILL};
    if (self.command == 0)
        run(argv + 3);
    if (self.command < 0) {
        cli_say("cannot run %s: %s", argv[3], strerror(errno));
        return CANNOT_RUN;
    }
    struct pollfd events[] = {{ended, POLLIN, 0}, {control, POLLIN, 0}};
    while (reap(&self) && self.command) {
        if (poll(events, HS_COUNT(events), -1) <= 0)
            continue;
        if (events[0].revents &&
            read(ended, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) > 0)
            continue;
        unsigned char order = CLI_END_ALL;
        if (read(control, &order, 1) <= 0 && stays) {
            events[1].fd = -1;
        } else if (order == CLI_END_ALL) {
            end_all(&self, stays ? COMMAND_GRACE : HELPER_GRACE);
            break;
        } else {
            kill(self.command, order);
        }
    }
    return self.status;
}
