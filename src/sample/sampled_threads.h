/* The threads that may be sampled. What is known of each lasts for as long as the thread does. */
#ifndef HS_SAMPLE_SAMPLED_THREADS_H
#define HS_SAMPLE_SAMPLED_THREADS_H

#include "sample/cpu_ledger.h"
#include "sample/processor_use.h"
#include "snapshot/snapshot.h"

typedef struct {
    hs_address address; /* of its JavaThread, or 0 */
    uint32_t state;     /* the VM's, as last read */
    bool is_selected, is_warm, has_been_java;
    int64_t cpu_time, runs; /* as last read */
    int64_t ran_at;         /* when it was last found to have run; or 0 */
    hs_task_files files;
    hs_switches switches;
    hs_cpu_account account;
    int64_t sampled_cpu_time; /* in that account, at its last sample */
    /* It was found asleep and has not run since, so it stands where it stood. */
    bool is_idle;
    hs_call *idle_call; /* where, by the wall clock; NULL if the view leaves it out there */
    hs_os_thread os;
} hs_sampled_thread;

typedef HS_LIST(hs_sampled_thread *) hs_sampled_list;

/* Zero-initialise, and set the first three. */
typedef struct {
    const hs_process *process;
    hs_snapshot *snapshot;
    const char *name_pattern; /* as `thread` in hs_view, or NULL for all */
    hs_cpu_ledger *ledger;    /* takes the account of each thread that leaves the list; or NULL */
    hs_arena arena;
    hs_sampled_list all, selected;
    uint64_t listings;
    hs_address list_seen; /* the JVM's list of threads, which moves as they come and go */
    int64_t listed_at, listing_took;
} hs_sampled_threads;

/* Lists the threads again. Pointers to them hold until then; `results` is emptied. */
hs_error *hs_list_sampled_threads(hs_sampled_threads *list, hs_arena *results);
/* The same, if they may have changed and we can afford it. */
hs_error *hs_update_sampled_threads(hs_sampled_threads *list, hs_arena *results);
/* Reads the VM's state of each. */
void hs_read_thread_states(hs_vm *vm, hs_sampled_thread *const *threads, size_t count);
void hs_sampled_threads_free(hs_sampled_threads *list);

#endif
