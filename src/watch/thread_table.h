/* What the scheduler has done with each thread of a process, from one probe to the next. */
#ifndef HS_WATCH_THREAD_TABLE_H
#define HS_WATCH_THREAD_TABLE_H

#include "access/target.h"
#include "base/map.h"
#include "proc/thread_clocks.h"

/* A thread that waits for a monitor still wakes once a second, to see whether that is free. */
#define HS_QUIET_WAKES 2

typedef struct {
    hs_os_thread os;
    int schedule;        /* its open schedstat, or -1 */
    hs_schedule change;  /* since the last probe */
    int64_t still_since; /* it has not run since, by hs_now */

    /* As of the last unpaused dump. */
    bool is_carrier;    /* of virtual threads */
    bool is_background; /* nobody waits for what it does */

    /* For watch/standing_threads.c. */
    bool is_placed;     /* `address` has been looked for */
    hs_address address; /* of its JavaThread, or 0 */
    int64_t runs_when_walked;
    uint64_t place; /* the key of its stack then; 0 if it was idle */
    int64_t place_since;

    /* For hs_find_spinners. */
    int64_t sleeps, transferred; /* as of the last probe; -1 if they were not read */
    hs_schedule when_working;    /* its `change` when it was last seen to sleep often */
    bool may_spin;
} hs_watched_thread;

/* Zero-initialise. */
typedef struct {
    hs_arena arena;
    HS_LIST(hs_watched_thread) threads;
    hs_map by_id;
    int64_t read_at, elapsed; /* the last probe, and the time from the one before */
    bool has_schedules;       /* the kernel keeps them */
    int64_t vm_thread_sleeps;
} hs_thread_table;

hs_error *hs_update_thread_table(hs_thread_table *table, const hs_process *process);
/* Marks the threads that have computed since the last probe, and neither slept, read nor written.
 */
void hs_find_spinners(hs_thread_table *table, const hs_process *process);
/* Whether a thread that others may wait for keeps waking. If it polls or retries in vain, only an
 * analysis can tell. */
bool hs_has_restless_thread(const hs_thread_table *table);
/* Makes them the threads of `target`. */
void hs_lend_threads(const hs_thread_table *table, hs_target *target);
void hs_thread_table_free(hs_thread_table *table);

static inline hs_watched_thread *hs_watched_thread_of(const hs_thread_table *table, int64_t id)
{
    return hs_map_get(&table->by_id, (uint64_t)id);
}

/* Whether it has run, or been ready to, for that part of the time since the last probe. */
static inline bool hs_wanted_cpu(const hs_thread_table *table, const hs_watched_thread *thread,
                                 int64_t percent)
{
    return thread->change.cpu_time > 0 &&
           100 * (thread->change.cpu_time + thread->change.delay) >= percent * table->elapsed;
}

#endif
