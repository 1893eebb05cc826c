/* Stepping from a frame that stands at a call to its sender, and so on to the root. */
#ifndef HS_HOTSPOT_STACK_WALK_H
#define HS_HOTSPOT_STACK_WALK_H

#include "hotspot/stack/stack_chunks.h"

/* Appends the frames from `position`, which is at a call or a safepoint, to the root. */
hs_stack_end hs_walk_from(hs_walk *walk, hs_position position);

/* The position that a JavaFrameAnchor records; its sp is 0 if there is none. */
hs_position hs_anchor_position(hs_reader *reader, hs_address anchor);
/* The frame below a continuation's entry. */
hs_position hs_position_below_entry(hs_reader *reader, hs_address entry);
/* The native frame that called the stub whose frame is at `entry`. */
hs_position hs_native_caller(hs_reader *reader, hs_position entry);

#endif
