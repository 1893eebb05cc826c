/* Who waits for which lock, and the sentences about that which several detectors share. */
#ifndef HS_ANALYSIS_LOCK_QUEUES_H
#define HS_ANALYSIS_LOCK_QUEUES_H

#include "analysis/findings.h"

/* How far a chain of waits is followed. */
#define HS_CHAIN_LIMIT 32

/* Fills in `holders`, `deadlocked` and `lock_queues`. */
void hs_find_lock_queues(hs_jvm_analysis *jvm);
hs_thread_set hs_threads_outside_deadlocks(hs_jvm_analysis *jvm);

/* "3 threads wait for a ReentrantLock" */
void hs_say_waiters(hs_jvm_analysis *jvm, const hs_thread_set *waiters);
/* The start of a finding: its threads are the holder and then the waiters, and its chain the
 * holder. */
hs_finding hs_finding_behind(hs_jvm_analysis *jvm, const hs_thread *holder,
                             const hs_thread_set *waiters);
/* Adds a finding that follows the waits from the known holder of their lock. */
void hs_report_held_lock(hs_jvm_analysis *jvm, const hs_thread_set *waiters);

#endif
