/* The values in a compiled method's debug information. */
#ifndef HS_HOTSPOT_CODE_DEBUG_VALUES_H
#define HS_HOTSPOT_CODE_DEBUG_VALUES_H

#include "hotspot/code/scopes.h"
#include "hotspot/vm/compressed_stream.h"

hs_value hs_read_location(hs_stream *stream);
/* `objects` is the offset of the record's pool of objects that were never allocated. */
hs_value hs_read_debug_value(hs_stream *stream, const hs_blob *blob, uint64_t objects);

#endif
