/* The threads that may be sampled. Listing them is costly, so it is not done for each sample. */
#ifndef HS_SAMPLE_SAMPLED_THREADS_H
#define HS_SAMPLE_SAMPLED_THREADS_H

#include "model/profile.h"
#include "proc/process.h"
#include "snapshot/snapshot.h"

typedef struct {
    hs_os_thread os;
    hs_address address; /* of its JavaThread, or 0 */
    uint32_t state;     /* the VM's, as of this sample */
    /* A thread that has not run since its last sample stands where it stood. */
    int64_t idle_cpu_time; /* what it had used by then; 0 if it was not idle */
    hs_call *idle_call;    /* NULL if the view leaves it out there */
} hs_sampled_thread;

/* Zero-initialise, set the first, and free the arena. */
typedef struct {
    const char *name_pattern; /* as `thread` in hs_view, or NULL for all */
    hs_arena arena;
    HS_LIST(hs_sampled_thread) threads;
    size_t java_count;    /* those with an address, which come first */
    hs_transfer *states;  /* where the state of each of those is */
    hs_address list_seen; /* the JVM's list of threads, which moves as they come and go */
    int64_t listed_at, listing_took;
} hs_sampled_threads;

/* Lists the threads afresh if they have changed, which empties `results`; and reads the state of
 * each. */
hs_error *hs_update_sampled_threads(hs_sampled_threads *list, const hs_process *process,
                                    hs_snapshot *snapshot, hs_arena *results);

#endif
