#include "proc/process.h"

#include "base/clock.h"
#include "base/text.h"
#include "proc/inner_ids.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOUNTS_LIMIT ((size_t)16 << 20)
#define BRIEF_STOP (300 * HS_MILLISECOND)

static int open_task(pid_t id)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d", id);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* A /proc of another pid namespace would pair one process's files with another one's id. */
static hs_error *check_proc_is_ours(void)
{
    char self[16] = "";
    if (readlink("/proc/self", self, sizeof self - 1) > 0 && hs_parse_count(self) == getpid())
        return NULL;
    return hs_fail(HS_ERROR_SYSTEM, "Mount it: mount -t proc proc /proc",
                   "/proc is missing, or belongs to another pid namespace");
}

static bool has_ended(const hs_status *status)
{
    return status->state == 'Z' || status->state == 'X';
}

static bool move_view_to_live_thread(hs_process *process)
{
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    for (pid_t id; (id = hs_next_id(tasks));) {
        HS_AUTO_FD int view = open_task(id);
        hs_status status;
        if (hs_read_status(view, "status", &status) == 0 && status.process == process->pid &&
            !has_ended(&status)) {
            hs_close(&process->view);
            process->view = hs_take_fd(&view);
            process->view_id = id;
            status.inner_id = process->status.inner_id;
            process->status = status;
            return true;
        }
    }
    return false;
}

hs_error *hs_explain_exit(const hs_process *process)
{
    return hs_fail(HS_ERROR_NO_PROCESS, "Look for its hs_err file, or a core.",
                   "process %d has exited", process->pid);
}

hs_error *hs_process_refresh(hs_process *process)
{
    int number = hs_read_status(process->directory, "status", &process->status);
    if (number == ESRCH || number == ENOENT)
        return hs_explain_exit(process);
    if (number)
        return hs_fail_errno(number,
                             hs_proc_hides_others()
                                 ? HS_HIDEPID_HINT
                                 : "Run as the user of that process, or as root.",
                             "cannot read /proc/%d/status", process->pid);
    if (has_ended(&process->status) && !move_view_to_live_thread(process))
        return hs_advise(hs_fail(HS_ERROR_NO_PROCESS, NULL,
                                 "process %d is a zombie: it has exited, and has no threads left",
                                 process->pid),
                         "Its parent, process %d, has yet to collect it.", process->status.parent);
    if (!process->status.lists_inner_id)
        hs_find_inner_id(process);
    return NULL;
}

bool hs_proc_hides_others(void)
{
    HS_AUTO_BUFFER hs_buffer mounts = {0};
    bool hides = false;
    hs_read_file(AT_FDCWD, "/proc/self/mountinfo", MOUNTS_LIMIT, &mounts);
    for (char *rest = mounts.data, *line; (line = hs_next_line(&rest));)
        if (strstr(line, " /proc ") && strstr(line, " - proc "))
            hides = strstr(line, "hidepid=");
    return hides && faccessat(AT_FDCWD, "/proc/1/status", R_OK, 0) != 0;
}

static hs_error *open_directories(pid_t id, hs_process *process)
{
    *process = (hs_process){.pid = id, .directory = open_task(id), .view = -1, .view_id = id};
    int number = errno;
    /* getpgid finds a process that /proc does not show. */
    if (process->directory < 0 && hs_proc_hides_others() && getpgid(id) >= 0)
        return hs_fail(HS_ERROR_PERMISSION, HS_HIDEPID_HINT,
                       "permission denied: process %d is hidden from this user", id);
    errno = number;
    if (process->directory < 0 && errno == ENOENT)
        return hs_fail(HS_ERROR_NO_PROCESS, HS_HINT_LIST_JVMS, "no such process: %d", id);
    if (process->directory >= 0)
        process->view = fcntl(process->directory, F_DUPFD_CLOEXEC, 0);
    if (process->view < 0)
        return hs_fail_errno(errno, NULL, "cannot open /proc/%d", id);
    return hs_process_refresh(process);
}

hs_error *hs_process_open(pid_t id, hs_process *process)
{
    *process = (hs_process){.directory = -1, .view = -1};
    if (id <= 0)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "%d is not a process id", id);
    HS_TRY(check_proc_is_ours());
    HS_TRY(open_directories(id, process));
    pid_t leader = process->status.process;
    if (leader == id)
        return NULL;
    hs_process_close(process);
    return open_directories(leader, process);
}

void hs_process_close(hs_process *process)
{
    hs_close(&process->directory);
    hs_close(&process->view);
}

int64_t hs_process_age(const hs_process *process)
{
    HS_AUTO_BUFFER hs_buffer stat = {0};
    return hs_read_file(process->directory, "stat", 4096, &stat)
               ? -1
               : hs_stat_age(hs_buffer_text(&stat));
}

bool hs_process_is_exiting(const hs_process *process)
{
    enum { FLAGS_FIELD = 9, PF_EXITING = 4 };
    HS_AUTO_BUFFER hs_buffer stat = {0};
    return hs_read_file(process->view, "stat", 4096, &stat) != 0 ||
           strtoul(hs_stat_field(hs_buffer_text(&stat), FLAGS_FIELD), NULL, 10) & PF_EXITING;
}

bool hs_process_catches(const hs_process *process, int signal)
{
    const hs_status *status = &process->status;
    return (status->caught_signals & ~status->ignored_signals) >> (signal - 1) & 1;
}

static bool cgroup_file_holds(const char *mount, const char *group, const char *name,
                              const char *text)
{
    HS_AUTO_BUFFER hs_buffer path = {0}, content = {0};
    hs_buffer_format(&path, "/sys/fs/cgroup%s%s/%s", mount, group, name);
    return hs_read_file(AT_FDCWD, hs_buffer_text(&path), 4096, &content) == 0 &&
           strstr(hs_buffer_text(&content), text);
}

bool hs_process_is_frozen(const hs_process *process)
{
    HS_AUTO_BUFFER hs_buffer groups = {0};
    if (hs_read_file(process->view, "cgroup", 65536, &groups))
        return false;
    for (char *rest = groups.data, *line; (line = hs_next_line(&rest));) {
        const char *unified = hs_after(line, "0::"), *freezer = strstr(line, ":freezer:");
        if (unified && (cgroup_file_holds("", unified, "cgroup.events", "frozen 1") ||
                        cgroup_file_holds("/unified", unified, "cgroup.events", "frozen 1")))
            return true;
        if (freezer && cgroup_file_holds("/freezer", hs_after(freezer, ":freezer:"),
                                         "freezer.state", "FROZEN"))
            return true;
    }
    return false;
}

bool hs_is_traced_by_hotstack(const hs_status *status)
{
    char path[48];
    hs_status tracer;
    snprintf(path, sizeof path, "/proc/%d/status", status->tracer);
    if (status->tracer <= 0)
        return false;
    if (hs_read_status(AT_FDCWD, path, &tracer) == 0)
        return hs_equal(tracer.name, HS_TRACER_NAME);
    /* Ours lives for a moment. Whoever it was, one that has ended is no obstacle. */
    return getpgid(status->tracer) < 0 && errno == ESRCH;
}

/* A hotstack in another pid namespace cannot be told by its name, but its stop soon ends. */
static bool is_held_by_debugger(const hs_process *process)
{
    hs_status status = process->status;
    for (int64_t end = hs_now() + BRIEF_STOP;
         status.state == 't' && !hs_is_traced_by_hotstack(&status);) {
        if (hs_now() > end)
            return true;
        hs_sleep(2 * HS_MILLISECOND);
        hs_read_status(process->view, "status", &status);
    }
    return false;
}

hs_error *hs_process_check_running(const hs_process *process)
{
    pid_t pid = process->pid;
    if (process->status.state == 'T') {
        char hint[96];
        snprintf(hint, sizeof hint, HS_HINT_READ_FROM_OUTSIDE ", or resume it: kill -CONT %d", pid);
        return hs_fail(HS_ERROR_STOPPED, hint, "process %d is stopped", pid);
    }
    if (is_held_by_debugger(process))
        return hs_fail(HS_ERROR_STOPPED, "Let the debugger continue, or detach it.",
                       "process %d is stopped by a debugger (pid %d)", pid, process->status.tracer);
    if (hs_process_is_frozen(process))
        return hs_fail(HS_ERROR_STOPPED, HS_HINT_READ_FROM_OUTSIDE ", or unpause its container.",
                       "process %d is stopped: its cgroup is frozen", pid);
    return NULL;
}

int hs_process_signal(const hs_process *process, int signal)
{
    if (syscall(SYS_pidfd_send_signal, process->directory, signal, NULL, 0) == 0)
        return 0;
    if (errno != ENOSYS && errno != EPERM)
        return errno;
    /* An old kernel or seccomp profile: narrow the window for a reused pid to one system call. */
    if (faccessat(process->directory, "stat", F_OK, 0) != 0)
        return ESRCH;
    return kill(process->pid, signal) == 0 ? 0 : errno;
}
