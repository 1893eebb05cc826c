/* Reads what the libraries' tables name: the object that a thread waits on, and its facts. */
#ifndef HS_WAITS_HEAP_AWAITED_OBJECTS_H
#define HS_WAITS_HEAP_AWAITED_OBJECTS_H

#include "waits/heap/heap_look.h"

/* These two add to the look's `awaited` and `executors`. */
void hs_read_awaited_object(hs_heap_look *look, hs_seen_thread *seen);
void hs_read_executor(hs_heap_look *look, hs_seen_thread *seen);
void hs_read_pattern(hs_heap_look *look, hs_seen_thread *seen);
/* Of a thread in a loop: a server socket; or a file, if it sleeps as one does that tries a lock. */
void hs_read_objects_in_hand(hs_heap_look *look, hs_seen_thread *seen);
void hs_read_request(hs_heap_look *look, hs_seen_thread *seen);
/* The tasks that wait for a worker's executor, and those that it has finished; or HS_UNKNOWN. */
int64_t hs_count_queued_tasks(hs_heap_look *look, const hs_seen_thread *seen);
int64_t hs_count_completed_tasks(hs_heap_look *look, const hs_seen_thread *seen);
/* Finds or adds the entry for an identity. It is new if it has no waiters yet. NULL when memory
 * runs out. */
hs_awaited *hs_awaited_entry(hs_heap_look *look, hs_resource_kind kind, hs_address identity);
void hs_add_holder(hs_heap_look *look, hs_resource *resource, int64_t id);

#endif
