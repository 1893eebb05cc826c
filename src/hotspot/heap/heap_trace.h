/* Finding the instances of a class along references, for collectors that leave the heap unparsable.
 */
#ifndef HS_HOTSPOT_HEAP_HEAP_TRACE_H
#define HS_HOTSPOT_HEAP_HEAP_TRACE_H

#include "hotspot/heap/heap_search.h"

/* Follows references from the threads' stacks, past no object that is marked; and with `all_roots`,
 * first from the threads and the classes. False if time or memory ran out. */
bool hs_trace_heap(hs_reader *reader, const hs_java_threads *threads, bool all_roots,
                   hs_heap_search *search);

#endif
