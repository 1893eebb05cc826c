/* Why the kernel will not let us read or trace a process. */
#ifndef HS_ACCESS_LIVE_DENIAL_H
#define HS_ACCESS_LIVE_DENIAL_H

#include "proc/process.h"

/* The error for "cannot VERB process N", with the likeliest cause of `number` and its cure. */
hs_error *hs_explain_denial(const hs_process *process, const char *verb, int number);
/* The same for a thread that could not be traced: it may have a tracer of its own. */
hs_error *hs_explain_thread_denial(const hs_process *process, pid_t id, int number);
/* Whether another hotstack has the thread, and so will let it go. */
bool hs_is_thread_contended(const hs_process *process, pid_t id);

/* Whether a seccomp filter keeps us from tracing any process at all. */
bool hs_is_ptrace_filtered(void);

#endif
