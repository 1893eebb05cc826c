/* Which threads have lately used a processor. Most threads of a large JVM have not, and one reading
 * of the process's CPU clock shows whether all of those still sleep. */
#ifndef HS_SAMPLE_WARM_THREADS_H
#define HS_SAMPLE_WARM_THREADS_H

#include "sample/sampled_threads.h"

#include <time.h>

/* Zero-initialise, and free the arena. */
typedef struct {
    hs_arena arena;
    hs_sampled_list warm, cold;
    uint64_t listings; /* of the list that they were taken from */
    bool is_stale;     /* a cold thread has run */
    int64_t sorted_at;

    bool has_clock;
    clockid_t clock;
    int64_t first_time; /* on the process's clock */
    int64_t used_time;  /* since then, as last read */
    int64_t warm_time;  /* the part of it that threads were seen to use while they were warm */
    int64_t cold_time;  /* the rest, as of the last audit */
} hs_warm_threads;

/* Begins to count the time of the process. */
void hs_start_process_clock(hs_warm_threads *threads, const hs_process *process);
/* Brings `used_time` up to date, unless the process has gone. */
void hs_read_process_clock(hs_warm_threads *threads);
/* Sorts the selected threads into the two lists, if those are out of date. */
void hs_sort_by_warmth(hs_warm_threads *threads, const hs_sampled_threads *list);
/* Notes that a thread has run. */
void hs_warm_up(hs_warm_threads *threads, hs_sampled_thread *thread);
/* Reads its clock, and adds to its account. Returns whether it has run since the last reading. */
bool hs_read_thread_clock(hs_warm_threads *threads, hs_sampled_thread *thread);
/* Reads the clocks of the process and of the warm threads. Returns the CPU time that others have
 * used since the last audit, or INT64_MAX if that cannot be known. */
int64_t hs_audit_clocks(hs_warm_threads *threads);

#endif
