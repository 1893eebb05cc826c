/* Sharing out the CPU time that the threads have used, by their clocks, among their samples. */
#ifndef HS_SAMPLE_CPU_LEDGER_H
#define HS_SAMPLE_CPU_LEDGER_H

#include "model/profile.h"

/* How likely a thread is to be caught depends on how long it runs at a time. So threads are
 * classed by that, from under 8 microseconds to over 512. */
#define HS_RUN_CLASSES 5
#define HS_LONG_RUNS (HS_RUN_CLASSES - 1)

/* One thread's. Zero-initialise. */
typedef struct {
    int64_t cpu_time, runs; /* since the recording began */
    double weight;          /* of all its samples */
    struct hs_weighed_stack *stacks;
    uint64_t number; /* 0 until it has a sample */
    enum {
        HS_ACCOUNT_SAMPLED,
        HS_ACCOUNT_EXACT, /* its one stack is known without sampling */
        HS_ACCOUNT_ENDED, /* its clock lacks the last of its time */
    } kind;
} hs_cpu_account;

/* Zero-initialise, and free the arena. */
typedef struct {
    hs_arena arena;
    hs_map stacks;
    uint64_t account_count;
    double weight, squared_weight;          /* sums over the samples that are needed */
    HS_LIST(hs_cpu_account) closed;         /* those that have samples */
    int64_t unsampled_time[HS_RUN_CLASSES]; /* of the others that still run */
    int64_t ended_time;                     /* of the others that have ended */
    int64_t closed_time;                    /* of them all */
} hs_cpu_ledger;

/* What no sample stands for, in counts. */
typedef struct {
    uint64_t unsampled, ended;
} hs_cpu_remainder;

size_t hs_run_class(const hs_cpu_account *account);
/* `call` is NULL for a stack that the view leaves out: it still takes its share. `weight` is the
 * inverse of the chance that the thread had of being examined. */
void hs_ledger_add(hs_cpu_ledger *ledger, hs_cpu_account *account, hs_call *call, double weight);
/* These two take the account over, and leave it empty. The second gives all its time to `call`. */
void hs_ledger_close(hs_cpu_ledger *ledger, hs_cpu_account *account);
void hs_ledger_close_exact(hs_cpu_ledger *ledger, hs_cpu_account *account, hs_call *call);
/* Gives the calls of the closed accounts a count for each `period` of CPU time. What `process_time`
 * has beyond the accounts was used by threads that have ended. */
hs_cpu_remainder hs_ledger_settle(const hs_cpu_ledger *ledger, int64_t process_time,
                                  int64_t period);

#endif
