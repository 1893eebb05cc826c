/* Tracing the heap from each kind of root in turn. An object goes to the first that reaches it, so
 * the order is that in which a person would look for its owner. */
#ifndef HS_HOTSPOT_CENSUS_ROOTS_H
#define HS_HOTSPOT_CENSUS_ROOTS_H

#include "hotspot/census/stack_roots.h"
#include "hotspot/census/tracer.h"

/* Zero-initialise, and set the first two. */
typedef struct {
    hs_reader *reader; /* the tracer's */
    hs_tracer *tracer;
    HS_LIST(const hs_class *) classes;
} hs_root_search;

/* Static fields, and then the Thread objects with their thread-local values. */
void hs_trace_from_statics(hs_root_search *search, const hs_java_threads *threads);
/* Frames; JNI's global references; classes and their loaders; and what only weak references reach.
 */
void hs_trace_from_stacks(hs_root_search *search, const hs_stack_roots *roots);

#endif
