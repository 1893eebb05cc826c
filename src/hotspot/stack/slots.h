/* The values that a frame holds. */
#ifndef HS_HOTSPOT_STACK_SLOTS_H
#define HS_HOTSPOT_STACK_SLOTS_H

#include "hotspot/stack/physical_frames.h"

/* `frame` is one of the walk's. These two give an object's current address, or 0. */
hs_address hs_load_frame_slot(const hs_walk *walk, const hs_physical_frame *frame, hs_address slot);
hs_address hs_load_frame_value(const hs_walk *walk, const hs_physical_frame *frame,
                               hs_scope_value value);
/* The word that has a value which is a constant number, or lies in the frame or a register. False
 * for any other, and if its register was not saved. */
bool hs_read_frame_number(const hs_walk *walk, const hs_physical_frame *frame, hs_scope_value value,
                          uint64_t *bits);

/* Where a local of an interpreted frame lies. */
hs_address hs_local_slot(const hs_walk *walk, const hs_physical_frame *frame, uint32_t index);
/* Where each local of a compiled method is. */
hs_scope_values hs_compiled_locals(hs_reader *reader, const hs_code_blob *blob,
                                   const hs_scope_desc *scope);

#endif
