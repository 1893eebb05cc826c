/* The frames that a continuation keeps in the heap, in a chain of stack chunks. */
#ifndef HS_HOTSPOT_STACK_STACK_CHUNKS_H
#define HS_HOTSPOT_STACK_STACK_CHUNKS_H

#include "hotspot/stack/physical_frames.h"

/* These append the frames to the walk. */
hs_stack_end hs_walk_chunk(hs_walk *walk, hs_address chunk);
hs_stack_end hs_walk_continuation(hs_walk *walk, hs_address continuation);
/* Of where its chunks are, and of the frames in them. */
uint64_t hs_hash_continuation(hs_reader *reader, hs_address continuation);

#endif
