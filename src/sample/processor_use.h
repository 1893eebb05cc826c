/* Whether a thread is on a processor. The state R does not say: a thread that waits for one has it
 * too, and on a loaded machine most do, in the call that they were woken from. */
#ifndef HS_SAMPLE_PROCESSOR_USE_H
#define HS_SAMPLE_PROCESSOR_USE_H

#include "proc/thread_clocks.h"
#include "sample/task_files.h"

/* What the last look at a thread found. Zero-initialise. */
typedef struct {
    int64_t switch_ins, switch_outs, sleeps, cpu_time;
    int64_t uncounted; /* switch-ins that the kernel has failed to count */
} hs_switches;

/* Our own thread, which pushes another off its processor when it wakes. */
typedef struct {
    hs_task_files files;
    hs_schedule schedule;
    bool can_tell; /* the kernel has the files that show who is on a processor */
    int processor;
    int64_t instant; /* when we took it, by its own clock; 0 if that is of no use */
    bool is_late;    /* we had to wait for it, so the scheduler chose the moment */
} hs_arrival;

typedef enum {
    HS_OFF_PROCESSOR,
    HS_ON_PROCESSOR,
    HS_DISPLACED, /* it would be on one, but for us */
    HS_RUNNABLE,  /* this kernel tells no more */
} hs_processor_use;

/* All 0 where the kernel does not keep it. */
hs_schedule hs_read_kept_schedule(hs_task_files *files);

/* For the calling thread, which from then on asks to run as soon as it wakes. `self` is our own
 * process. Close the arrival's files.
 *
 * Among a crowd of runnable threads an equal share is too little to keep the rate, so it then
 * raises its priority if it may. Otherwise that does harm: the scheduler takes a new thread for a
 * fully busy one, and moves other work onto the JVM's processors to balance it. */
hs_arrival hs_begin_arrivals(const hs_process *self, bool is_crowded);
/* Call it just before a sleep, and the other after anything that may have slept. */
void hs_note_departure(hs_arrival *arrival);
void hs_note_arrival(hs_arrival *arrival);

/* The processor that a thread is on or waits for; -1 if it is not runnable. */
int hs_runnable_on(hs_task_files *files);
/* For a thread that is runnable on `processor`. */
hs_processor_use hs_find_processor_use(hs_task_files *files, hs_switches *switches, int processor,
                                       const hs_arrival *arrival);
/* Whether a thread that was found on a processor, and is now stopped, went to sleep in between. */
bool hs_has_slept_before_stop(hs_task_files *files, const hs_switches *switches);

#endif
