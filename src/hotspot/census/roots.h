/* Tracing the heap from each kind of root in turn. An object goes to the first that reaches it, so
 * the order is that in which a person would look for its owner. */
#ifndef HS_HOTSPOT_CENSUS_ROOTS_H
#define HS_HOTSPOT_CENSUS_ROOTS_H

#include "hotspot/census/stack_roots.h"
#include "hotspot/census/tracer.h"

/* Static fields; the Thread objects with their thread-local values; frames; JNI's global
 * references; classes and their loaders; and what only weak references reach. `reader` is the
 * tracer's. */
void hs_trace_from_roots(hs_reader *reader, hs_tracer *tracer, const hs_java_threads *threads,
                         const hs_stack_roots *frames);

#endif
