/* ZGC's page table and forwarding tables. An offset is an object's place in the heap: its address
 * with no colour and no base. */
#ifndef HS_HOTSPOT_HEAP_ZGC_PAGES_H
#define HS_HOTSPOT_HEAP_ZGC_PAGES_H

#include "hotspot/vm/reader.h"

/* The reader already has the kind of ZGC and its masks. */
void hs_z_find_tables(hs_reader *reader);
/* Whether the generation is moving, or has moved, the objects of the page at this offset. */
bool hs_z_is_relocated(hs_reader *reader, hs_z_generation generation, uint64_t offset);
/* The object's new offset; the same if it has not moved; or HS_UNRESOLVED. */
uint64_t hs_z_forward(hs_reader *reader, hs_z_generation generation, uint64_t offset);

/* Where an object that lay at this address has been moved to, if the tables say so; or the same. */
hs_address hs_z_current_address(hs_reader *reader, hs_address object);
/* False if the address is known to lie outside the used part of every page. */
bool hs_z_is_allocated(hs_reader *reader, hs_address object);

#endif
