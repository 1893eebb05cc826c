/* The objects that lie a few references away from some others. */
#ifndef HS_WAITS_HEAP_NEARBY_H
#define HS_WAITS_HEAP_NEARBY_H

#include "waits/heap/heap_look.h"

typedef struct {
    unsigned depth;
    const hs_map *barriers; /* objects that are visited, but lead nowhere; it may be NULL */
    /* Returns false to stop. */
    bool (*visit)(void *context, hs_address object, unsigned depth);
    void *context;
} hs_search;

/* The nearest first, and no more than a few thousand. What leads to all the heap is not followed:
 * classes, their loaders, threads and weak references. */
void hs_search_near(hs_heap_look *look, const hs_addresses *roots, const hs_search *search);
/* The nearest that is an instance of one of `ends`, or 0. */
hs_address hs_find_near(hs_heap_look *look, const hs_addresses *roots, const char *ends,
                        unsigned depth);
/* Appends what the fields of an object refer to; or with `are_static`, those of a Klass. */
void hs_add_referents(hs_reader *reader, hs_address object, bool are_static, hs_addresses *found);

#endif
