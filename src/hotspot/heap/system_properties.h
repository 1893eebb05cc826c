/* Java's system properties, read from the heap. */
#ifndef HS_HOTSPOT_HEAP_SYSTEM_PROPERTIES_H
#define HS_HOTSPOT_HEAP_SYSTEM_PROPERTIES_H

#include "hotspot/vm/reader.h"

/* In the arena for results; NULL if it is not set or cannot be read. `key` is ASCII. */
const char *hs_system_property(hs_reader *reader, const char *key);

#endif
