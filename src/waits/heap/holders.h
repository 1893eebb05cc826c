/* Finds the threads that can end a wait, where the object itself does not name them. */
#ifndef HS_WAITS_HEAP_HOLDERS_H
#define HS_WAITS_HEAP_HOLDERS_H

#include "waits/heap/heap_look.h"

/* Who has borrowed the entries of each pool that is waited on. */
void hs_find_borrowers(hs_heap_look *look);
/* Who runs the task of each future; or else, as for queues, latches and semaphores, who refers to
 * it. A thread whose task is still queued comes to wait on that executor. */
void hs_find_servers(hs_heap_look *look);
/* For a thread that waits for a read-write lock which has no owner. */
void hs_find_readers(hs_heap_look *look, hs_seen_thread *seen);
/* For the threads that wait for the initialization of a class. */
void hs_find_initializers(hs_heap_look *look);

#endif
