/* The parts of the heap in which objects lie one after another. */
#ifndef HS_HOTSPOT_HEAP_HEAP_RANGES_H
#define HS_HOTSPOT_HEAP_HEAP_RANGES_H

#include "hotspot/vm/java_thread.h"

typedef struct {
    hs_address start, end;
    bool has_free_chunks; /* CMS keeps its free lists among the objects */
    bool is_old;          /* most collections leave it alone */
    hs_address g1_region; /* or 0 */
} hs_range;

typedef HS_LIST(hs_range) hs_ranges;

/* In the order in which the VM visits them. False if this collector's heap cannot be parsed. */
bool hs_list_heap_ranges(hs_reader *reader, hs_ranges *ranges);
/* The parts of Shenandoah's heap that are in use. False if the VM does not list them. */
bool hs_list_shenandoah_regions(hs_reader *reader, hs_ranges *ranges);
/* Adds each thread's TLAB: all of it, or only the part that is not used yet. */
void hs_list_tlabs(hs_reader *reader, const hs_java_threads *threads, bool is_whole,
                   hs_ranges *ranges);
/* For the collectors whose heap cannot be parsed: false if the address is known to lie in free
 * memory, where dead copies of objects keep their looks. */
bool hs_is_allocated(hs_reader *reader, hs_address object);
uint64_t hs_object_alignment(hs_vm *vm);

/* No object that starts in `piece` may reach beyond `limit`. Returns where to go on from, which
 * lies beyond the piece's start; or 0 to stop. */
typedef hs_address hs_piece_visitor(void *context, hs_range piece, hs_address limit);
/* Visits what is left of `ranges` without `skipped`, in order of address. It sorts both. */
void hs_visit_pieces(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped,
                     hs_piece_visitor *visit, void *context);

#endif
