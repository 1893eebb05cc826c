/* Stopping the threads of a live target with ptrace, and letting them go.
 *
 * No signal is sent and nothing is written, so the kernel puts everything back if we die. */
#ifndef HS_ACCESS_LIVE_FREEZE_H
#define HS_ACCESS_LIVE_FREEZE_H

#include "access/target.h"

typedef struct {
    uint64_t load; /* its processor time for each second of its life */
    size_t index;  /* in the target's list */
    pid_t id;
    enum {
        HS_TRACE_GONE,
        HS_TRACE_EXITED, /* while it was ours */
        HS_TRACE_SEIZED,
        HS_TRACE_RESUMED,
        HS_TRACE_STOPPING,
        HS_TRACE_STUCK,
        HS_TRACE_STOPPED
    } state;
    int64_t stopped_at; /* the first time; 0 if it never was */
    int signal;         /* on its way to the thread, which must still get it */
    bool was_held;      /* by SIGSTOP or the like: it must not run */
} hs_tracee;

/* Zero-initialise, and set the first two. */
typedef struct {
    const hs_process *process;
    hs_target *target;
    bool is_partial; /* threads that the target does not list run on */
    int64_t limit;   /* on the pause; or 0 for none */
    bool is_late;    /* some threads have not been stopped, for lack of time */
    bool has_stuck;  /* one could not be let go, so the tracer must end to release it */
    pid_t contended; /* the thread that another hotstack had, if it failed only for that; or 0 */
    int failure;     /* the errno value of a ptrace request that was refused */
    HS_LIST(hs_tracee) tracees;
    size_t unseized_count; /* the listed threads that are not among them */
    int64_t began;
    int64_t deadline;                  /* by which it must end to stay within its limit; or 0 */
    int64_t latest_stop, waiting_time; /* while it begins: see wait_for_stop */
    int64_t pause;                     /* the longest that any one thread was held */
} hs_freeze;

typedef hs_error *hs_tracer_work(void *context);

/* Runs `work` in a thread of its own. Only there may the functions below be called: the end of
 * that thread is what releases one that never stopped, so end it soon after one freeze. */
hs_error *hs_run_as_tracer(hs_tracer_work *work, void *context);

/* Where we may, this keeps other threads from taking the tracer's processor for the rest of its
 * life. Those that it releases would do so, while the rest are still held. */
void hs_hurry_tracer(void);

/* Stops the target's listed threads that are not spared, and any new ones, and reads their
 * registers. A thread in uninterruptible sleep is not waited for: it cannot run its own code again
 * before it stops. */
hs_error *hs_freeze_begin(hs_freeze *freeze);
typedef bool hs_thread_filter(const void *context, const hs_os_thread *thread);
/* Lets some threads run on; false if none of them may. hs_freeze_again stops them. */
bool hs_freeze_resume(hs_freeze *freeze, hs_thread_filter *is_chosen, const void *context);
/* A resumed thread stops at each signal. This passes them on. */
void hs_freeze_pass_signals(hs_freeze *freeze);
void hs_freeze_again(hs_freeze *freeze);
/* The first takes in a thread that was spared, and the second stops all such. On failure, the
 * freeze has ended. */
hs_error *hs_freeze_add(hs_freeze *freeze, hs_os_thread *thread);
hs_error *hs_freeze_stop_added(hs_freeze *freeze);
void hs_freeze_end(hs_freeze *freeze);

#endif
