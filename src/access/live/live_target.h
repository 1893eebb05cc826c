/* A running process as a target. */
#ifndef HS_ACCESS_LIVE_LIVE_TARGET_H
#define HS_ACCESS_LIVE_LIVE_TARGET_H

#include "access/target.h"

/* Opens its memory and mappings without disturbing it. `process` must outlive the target. */
hs_error *hs_live_open(const hs_process *process, hs_target **target);
/* Fills the target's list of threads, without registers. */
hs_error *hs_live_list_threads(const hs_process *process, hs_target *target);
/* Adds one thread to that list; NULL if it is gone. */
hs_os_thread *hs_live_add_thread(const hs_process *process, hs_target *target, pid_t id);
/* As in ps; 'Z' also if it is gone. */
char hs_live_thread_state(const hs_process *process, pid_t id);
/* Its processor time in nanoseconds. */
int64_t hs_live_thread_time(const hs_process *process, pid_t id);
/* Reads the pc and stack pointer of a thread that is in the kernel, without stopping it. */
void hs_live_peek_registers(const hs_process *process, const hs_arch *arch, hs_os_thread *thread);

#endif
