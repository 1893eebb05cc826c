/* The one visitor over the objects of a heap: it steps through a range from each to the next. */
#ifndef HS_HOTSPOT_HEAP_HEAP_PARSER_H
#define HS_HOTSPOT_HEAP_HEAP_PARSER_H

#include "hotspot/heap/heap_ranges.h"
#include "hotspot/meta/classes.h"

#include <pthread.h>

typedef struct {
    void *context;
    /* What to pass to `visit` for the objects of a class, or NULL to pass them over. The answer is
     * remembered for a while, so most objects cost no such call. */
    void *(*wants)(void *context, const hs_class *class);
    /* Dead objects and fillers are visited too. `size` is in bytes, with the padding. */
    void (*visit)(void *context, hs_address object, void *wanted, uint64_t size);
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
/* Where the first object in `range` seems to start, or 0. Only a visit that comes from a known
 * object and ends there proves it. */
hs_address hs_guess_first_object(hs_heap_parser *parser, hs_range range, hs_address limit);

/* Lets it run beside other parsers of a live target, each with an arena of its own. It holds `lock`
 * while it uses the reader, and while it calls `wants`. */
void hs_share_reader(hs_heap_parser *parser, pthread_mutex_t *lock);

/* What it has passed over so far, as being no object. */
uint64_t hs_lost_bytes(const hs_heap_parser *parser);

/* The size of a mirror or a stack chunk, which says it in a field; 0 for any other object. */
uint64_t hs_recorded_size(hs_reader *reader, const hs_class *class, hs_address object);

#endif
