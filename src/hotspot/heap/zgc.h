/* ZGC's load barrier, done from outside: a pointer's colour tells whether it may be out of date,
 * and a forwarding table where the object went. */
#ifndef HS_HOTSPOT_HEAP_ZGC_H
#define HS_HOTSPOT_HEAP_ZGC_H

#include "hotspot/vm/reader.h"

void hs_read_z_state(hs_reader *reader);
hs_address hs_z_resolve(hs_reader *reader, uint64_t pointer);

/* Generational ZGC keeps some pointers without their colour. These put it back; with any other
 * collector they change nothing. `sp` is 0 for a root of the thread that is in no frame. */
uint64_t hs_z_colour_stack_pointer(hs_reader *reader, hs_address thread, hs_address sp,
                                   uint64_t pointer);
uint64_t hs_z_colour_code_pointer(hs_reader *reader, hs_address frame_complete, uint64_t pointer);
uint64_t hs_z_colour_chunk_pointer(hs_reader *reader, hs_address stack_end, uint64_t pointer);

#endif
