/* The values in a compiled method's debug information. */
#ifndef HS_HOTSPOT_DEBUG_VALUES_H
#define HS_HOTSPOT_DEBUG_VALUES_H

#include "hotspot/numbers.h"
#include "hotspot/sites.h"

hs_value hs_read_location(hs_stream *stream);
/* `objects` is the offset of the record's pool of objects that were never allocated. */
hs_value hs_read_debug_value(hs_stream *stream, const hs_blob *blob, uint64_t objects);

#endif
