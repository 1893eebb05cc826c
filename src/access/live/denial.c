#include "access/live/denial.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <unistd.h>

static long yama_scope(void)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_read_file(AT_FDCWD, "/proc/sys/kernel/yama/ptrace_scope", 16, &text);
    return strtol(hs_buffer_text(&text), NULL, 10);
}

static hs_error *already_traced(const hs_process *process, const char *verb)
{
    char path[48];
    hs_status tracer;
    snprintf(path, sizeof path, "/proc/%d/status", process->status.tracer);
    if (hs_is_traced_by_hotstack(&process->status))
        return hs_fail(HS_ERROR_PERMISSION, "Try again once that has ended.",
                       "cannot %s process %d: another hotstack has it paused", verb, process->pid);
    const char *name = hs_read_status(AT_FDCWD, path, &tracer) ? "another program" : tracer.name;
    hs_error *error = hs_fail(HS_ERROR_PERMISSION, NULL,
                              "cannot %s process %d: it is already traced by %s (pid %d)", verb,
                              process->pid, name, process->status.tracer);
    return hs_add_hint(hs_advise(error, "Detach %s, or ", name), HS_HINT_ASK_THE_JVM ".");
}

/* The kernel hands the /proc files of such a process to root. */
static bool is_undumpable(const hs_process *process)
{
    struct stat status;
    return fstatat(process->view, "mem", &status, 0) == 0 && status.st_uid != process->status.uid;
}

hs_error *hs_explain_denial(const hs_process *process, const char *verb, int number)
{
    static const char get_capability[] =
        "Run as root with CAP_SYS_PTRACE (docker: --cap-add SYS_PTRACE; kubectl debug: "
        "--profile=general), or as the JVM's own user and group.";
    if (number != EPERM && number != EACCES && number != ENOSYS)
        return hs_fail_errno(number, NULL, "cannot %s process %d", verb, process->pid);
    if (process->status.tracer > 0 && strcmp(verb, "read") != 0)
        return already_traced(process, verb);

    hs_status self = {0};
    hs_read_status(AT_FDCWD, "/proc/self/status", &self);
    bool capable = self.capabilities >> CAP_SYS_PTRACE & 1;
    long scope = yama_scope();
    const char *cause = "a security module (SELinux, AppArmor) or a user namespace denies ptrace";
    const char *cure = "Run it unconfined, or from the host as root.";
    if (scope >= 3) {
        cause = "Yama forbids all ptrace (kernel.yama.ptrace_scope is 3)";
        cure = "Only a reboot lifts that. Ask the JVM itself" HS_REMEDY_END_ASK_THE_JVM ".";
    } else if (!capable && (self.uid != process->status.uid || self.gid != process->status.gid)) {
        cause = "it belongs to another user, and we lack CAP_SYS_PTRACE";
        cure = get_capability;
    } else if (!capable &&
               (process->status.capabilities & ~self.capabilities || is_undumpable(process))) {
        cause = "it has added privileges, and we lack CAP_SYS_PTRACE";
        cure = "Run as root with CAP_SYS_PTRACE.";
    } else if (!capable && scope > 0) {
        cause = "Yama restricts ptrace (kernel.yama.ptrace_scope), and we lack CAP_SYS_PTRACE";
        cure = "Run as root with CAP_SYS_PTRACE, or: sysctl kernel.yama.ptrace_scope=0";
    } else if (self.has_seccomp_filter) {
        cause = "a seccomp filter denies ptrace";
        cure = "Allow ptrace in the container's seccomp profile, or add CAP_SYS_PTRACE.";
    }
    return hs_fail(HS_ERROR_PERMISSION, cure, "cannot %s process %d: permission denied: %s", verb,
                   process->pid, cause);
}

bool hs_is_ptrace_filtered(void)
{
    /* We do not trace ourselves, so a call that gets through finds no such process. */
    return ptrace(PTRACE_GETREGSET, getpid(), NULL, NULL) != 0 && errno != ESRCH;
}

static hs_status status_of_thread(const hs_process *process, pid_t id)
{
    char name[48];
    hs_status status;
    snprintf(name, sizeof name, "task/%d/status", id);
    return hs_read_status(process->directory, name, &status) == 0 ? status : process->status;
}

hs_error *hs_explain_thread_denial(const hs_process *process, pid_t id, int number)
{
    hs_process seen = *process;
    seen.status.tracer = status_of_thread(process, id).tracer;
    return hs_explain_denial(&seen, "stop", number);
}

bool hs_is_thread_contended(const hs_process *process, pid_t id)
{
    hs_status status = status_of_thread(process, id);
    return hs_is_traced_by_hotstack(&status);
}
