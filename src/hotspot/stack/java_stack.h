/* The stack of one JavaThread: where its walk starts, and what a carrier shows of it. */
#ifndef HS_HOTSPOT_STACK_JAVA_STACK_H
#define HS_HOTSPOT_STACK_JAVA_STACK_H

#include "hotspot/stack/walk.h"

/* Walks the thread's innermost Java frames into `walk`, whose room is used again from thread to
 * thread. For a carrier, those are the frames of its virtual thread. */
hs_stack_end hs_walk_thread(hs_walk *walk, const hs_java_thread *thread);
/* Walks a carrier's own frames, which lie below its virtual thread's. */
hs_stack_end hs_walk_carrier(hs_walk *walk, const hs_java_thread *thread);
/* The ContinuationEntry of the virtual thread that is mounted on `thread`, or 0. */
hs_address hs_find_virtual_entry(hs_reader *reader, const hs_java_thread *thread);

#endif
