/* A process as /proc shows it. */
#ifndef HS_PROC_PROCESS_H
#define HS_PROC_PROCESS_H

#include "proc/status.h"

typedef struct {
    pid_t pid;
    int directory; /* /proc/PID; it stays with this process when the pid is used again */
    int view;      /* the same for a thread that lives: the first one may have exited */
    pid_t view_id;
    pid_t found_inner_id; /* where the status does not list it, once it has been searched for */
    hs_status status;
} hs_process;

/* `id` may be that of any thread. Close the process whatever the outcome. */
hs_error *hs_process_open(pid_t id, hs_process *process);
void hs_process_close(hs_process *process);
/* Reads the status again; fails once the process has exited. */
hs_error *hs_process_refresh(hs_process *process);
/* The error that says that it has exited. */
hs_error *hs_explain_exit(const hs_process *process);
/* Nanoseconds since it started, or -1. */
int64_t hs_process_age(const hs_process *process);
/* A dying process loses its memory and its sockets some time before it becomes a zombie. */
bool hs_process_is_exiting(const hs_process *process);
bool hs_process_catches(const hs_process *process, int signal);
/* The name of the thread with which we stop a process. */
#define HS_TRACER_NAME "hotstack-tracer"
bool hs_is_traced_by_hotstack(const hs_status *status);
/* Fails, saying how to resume it, if the process is stopped or its cgroup is frozen. A tracer's
 * brief stop, or one by another hotstack, is no failure. */
hs_error *hs_process_check_running(const hs_process *process);
bool hs_process_is_frozen(const hs_process *process);
/* Whether /proc is mounted so that it hides the processes of other users from us. */
bool hs_proc_hides_others(void);
#define HS_HIDEPID_HINT                                                                            \
    "/proc hides the processes of other users (hidepid). Run as the JVM's user, or as root."
/* Returns 0 or an errno value. */
int hs_process_signal(const hs_process *process, int signal);

#endif
