/* The frames that a continuation keeps in the heap, in a chain of stack chunks. */
#ifndef HS_HOTSPOT_STACK_STACK_CHUNKS_H
#define HS_HOTSPOT_STACK_STACK_CHUNKS_H

#include "hotspot/stack/physical_frames.h"

/* Appends them to the walk. */
hs_stack_end hs_walk_continuation(hs_walk *walk, hs_address continuation);

#endif
