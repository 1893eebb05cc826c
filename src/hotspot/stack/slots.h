/* References that a frame holds. Each function gives the object's current address, or 0. */
#ifndef HS_HOTSPOT_STACK_SLOTS_H
#define HS_HOTSPOT_STACK_SLOTS_H

#include "hotspot/stack/physical_frames.h"

/* `frame` is one of the walk's. */
hs_address hs_load_frame_slot(const hs_walk *walk, const hs_physical_frame *frame, hs_address slot);
hs_address hs_load_frame_value(const hs_walk *walk, const hs_physical_frame *frame,
                               hs_scope_value value);

#endif
