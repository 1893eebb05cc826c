/* The threads of a running process, as the kernel shows them without stopping any. */
#ifndef HS_ACCESS_LIVE_LIVE_THREADS_H
#define HS_ACCESS_LIVE_LIVE_THREADS_H

#include "access/target.h"

/* Fills the target's list of threads, without registers. */
hs_error *hs_live_list_threads(const hs_process *process, hs_target *target);
/* The same, for threads that are to be checked again: files stay open, which makes that quicker. */
hs_error *hs_list_threads_with_schedules(const hs_process *process, hs_target *target);
void hs_close_schedules(hs_target *target);
/* True also where the kernel does not tell. If false, it has been on no processor since then,
 * provided that the scheduler has ticked in between. */
bool hs_has_run_since_listing(const hs_process *process, const hs_os_thread *thread);
bool hs_has_spared_thread_run(const hs_process *process, const hs_target *target);
/* Notes its counts anew; false if there are none. */
bool hs_list_thread_again(const hs_process *process, hs_os_thread *thread);
/* When it will wake by itself, by hs_now: INT64_MAX if only another thread can wake it; and 0 if it
 * may at any time, as for input. Any other answer than 0 proves that it was on no processor. */
int64_t hs_predict_wake(const hs_process *process, hs_target *target, const hs_os_thread *thread);
/* An address early in its struct pthread, or 0. */
hs_address hs_peek_into_pthread(const hs_os_thread *thread);
/* Adds one thread to that list; NULL if it is gone. */
hs_os_thread *hs_live_add_thread(const hs_process *process, hs_target *target, pid_t id);
/* As in ps; 'Z' also if it is gone. */
char hs_live_thread_state(const hs_process *process, pid_t id);
/* Its processor time in nanoseconds. */
int64_t hs_live_thread_time(const hs_process *process, pid_t id);
/* Reads the pc and stack pointer of a thread that is in the kernel, without stopping it. */
bool hs_live_peek_registers(const hs_process *process, const hs_arch *arch, pid_t id,
                            hs_registers *registers);

#endif
