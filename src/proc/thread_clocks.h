/* What the scheduler knows of a thread: how much it has run, and when it last did. */
#ifndef HS_PROC_THREAD_CLOCKS_H
#define HS_PROC_THREAD_CLOCKS_H

#include "proc/process.h"

#include <sched.h>

/* All are 0 where the kernel does not keep them. */
typedef struct {
    int64_t cpu_time, delay; /* nanoseconds on a processor, and in the queue for one */
    int64_t runs;            /* how often it was given one */
} hs_schedule;

/* Room for those files of a task; of `sched`, for its first lines. */
#define HS_SCHEDSTAT_SIZE 128
#define HS_SCHED_SIZE 384
#define HS_TASK_STATUS_SIZE 8192

/* -1 if it is not there. */
int hs_open_task_file(const hs_process *process, pid_t id, const char *name);
/* These two are false if the file is not there or is empty. It is cut to fit. */
bool hs_read_start(int descriptor, char *text, size_t size);
bool hs_read_task_file(const hs_process *process, pid_t id, const char *name, char *text,
                       size_t size);

hs_schedule hs_parse_schedule(const char *text);
hs_schedule hs_read_schedule(const hs_process *process, pid_t id);
/* To read an open file again takes a fraction of the time. The first gives -1 if it fails. */
int hs_open_schedule(const hs_process *process, pid_t id);
hs_schedule hs_reread_schedule(int descriptor);
/* How often it has gone to sleep, and how many bytes it has read and written; or -1. */
int64_t hs_parse_sleeps(const char *status);
int64_t hs_count_sleeps(const hs_process *process, pid_t id);
int64_t hs_count_transferred(const hs_process *process, pid_t id);

/* When it last ran, by the clock of the processor that it ran on; or 0. Those clocks leave out the
 * time of interrupts, so after a week they can be hours apart. */
int64_t hs_parse_last_run(const char *sched);
int64_t hs_read_last_run(const hs_process *process, pid_t id);
/* What each of the `wanted` clocks showed at `instant`, which is of hs_now. An entry stays as it is
 * if we may not run on that processor. */
void hs_read_processor_clocks(const cpu_set_t *wanted, int64_t instant,
                              int64_t clocks[CPU_SETSIZE]);
/* From those two, for one thread: the nanoseconds for which it has slept, or 0. */
int64_t hs_time_asleep(const hs_process *process, pid_t id);

#endif
