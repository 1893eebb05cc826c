/* What a thread is at work on, other than what it waits on. */
#ifndef HS_WAITS_HEAP_WORK_IN_HAND_H
#define HS_WAITS_HEAP_WORK_IN_HAND_H

#include "waits/heap/heap_look.h"

void hs_read_request(hs_heap_look *look, hs_seen_thread *seen);
/* Of a thread in a loop: a server socket; or a file, if it sleeps as one does that tries a lock. */
void hs_read_objects_in_hand(hs_heap_look *look, hs_seen_thread *seen);

#endif
