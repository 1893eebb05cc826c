/* The executor that each worker belongs to, and its queue. */
#ifndef HS_WAITS_HEAP_EXECUTORS_H
#define HS_WAITS_HEAP_EXECUTORS_H

#include "waits/heap/heap_look.h"

/* Adds to the look's `executors`. */
void hs_read_executor(hs_heap_look *look, hs_seen_thread *seen);
/* The tasks that a worker has finished, or HS_UNKNOWN. */
int64_t hs_count_completed_tasks(hs_heap_look *look, const hs_seen_thread *seen);
/* In a second look, `passed` seconds later: sets the `age` of each queue that has only grown. */
void hs_date_queues(hs_heap_look *look, double passed);

#endif
