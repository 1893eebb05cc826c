/* Starting a reading, which takes the formats of the heap and of the code cache. */
#ifndef HS_HOTSPOT_READER_SETUP_H
#define HS_HOTSPOT_READER_SETUP_H

#include "hotspot/vm/reader.h"

/* Its results go to that arena. `reader` is zero, or that of an earlier reading. */
void hs_reader_begin(hs_reader *reader, hs_vm *vm, hs_arena *results);

#endif
