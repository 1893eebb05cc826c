/* The one visitor over the objects of a heap: it steps through a range from each to the next. */
#ifndef HS_HOTSPOT_HEAP_HEAP_PARSER_H
#define HS_HOTSPOT_HEAP_HEAP_PARSER_H

#include "hotspot/heap/heap_ranges.h"
#include "hotspot/meta/classes.h"

typedef struct {
    void *context;
    /* Whether to visit the objects of a class. The answer is remembered, so the objects of other
     * classes cost no call. */
    bool (*wants)(void *context, const hs_class *class);
    /* Dead objects and fillers are visited too. `size` is in bytes, with the padding. */
    void (*visit)(void *context, hs_address object, const hs_class *class, uint64_t size);
    /* Optional. The range is read in windows, and this gets the first two words of each. */
    void (*begin_window)(void *context, hs_address start, const uint8_t *header);
} hs_object_visitor;

typedef struct hs_heap_parser hs_heap_parser;

/* It lives in `arena`; NULL when memory runs out. In a heap that `is_still`, it finds its way past
 * what is no object. In one that is not, it gives up there. */
hs_heap_parser *hs_new_heap_parser(hs_reader *reader, hs_arena *arena, hs_object_visitor visitor,
                                   bool is_still, int64_t deadline);
/* Visits the objects that start in `range`, which starts with one. None may reach beyond `limit`.
 * Returns where the next one starts; or 0 if it gave up, a read failed, or the deadline passed. */
hs_address hs_visit_objects(hs_heap_parser *parser, hs_range range, hs_address limit);

#endif
