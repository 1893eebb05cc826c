/* The few paths that lead to most of a traced heap. */
#ifndef HS_HOTSPOT_CENSUS_KEEPERS_H
#define HS_HOTSPOT_CENSUS_KEEPERS_H

#include "hotspot/census/tracer.h"
#include "model/report_parts.h"

/* Largest first, in `arena`. Call it once for a trace. */
hs_keepers hs_find_keepers(hs_reader *reader, hs_trace *trace, hs_arena *arena);
/* After that: the one that keeps most direct buffers, or most class loaders; if any keeps many. */
hs_keepers hs_find_buffer_keeper(hs_reader *reader, const hs_trace *trace, hs_arena *arena);
hs_keepers hs_find_loader_keeper(hs_reader *reader, const hs_trace *trace, hs_arena *arena);

#endif
