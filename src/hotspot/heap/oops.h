/* References to Java objects, which HotSpot calls oops. In the target one may be narrow, coloured
 * or out of date. An address here is an object's current one, whatever the collector; 0 is null. */
#ifndef HS_HOTSPOT_HEAP_OOPS_H
#define HS_HOTSPOT_HEAP_OOPS_H

#include "hotspot/vm/reader.h"

void hs_read_heap_format(hs_reader *reader);
/* Changes whenever a collection begins or ends. */
uint64_t hs_heap_epoch(hs_reader *reader);

/* From a full-width pointer that may be coloured, or out of date. */
hs_address hs_resolve_oop(hs_reader *reader, uint64_t pointer);
hs_address hs_resolve_narrow_oop(hs_reader *reader, uint32_t narrow);
/* Between collections, only what a moved object has left behind is marked as forwarded. */
bool hs_is_old_copy(hs_reader *reader, hs_address object);
/* From a slot in the heap. */
hs_address hs_load_oop(hs_reader *reader, hs_address slot);
/* From a field of one of the VM's structures that is an oop or an OopHandle. */
hs_address hs_load_root(hs_reader *reader, hs_address base, hs_field field);

static inline hs_address hs_decode_narrow_oop(const hs_heap_format *heap, uint32_t narrow)
{
    return narrow ? heap->oop_base + ((uint64_t)narrow << heap->oop_shift) : 0;
}

/* From an object's first two words. The second does not count with compact headers. */
static inline hs_address hs_klass_from_header(const hs_heap_format *heap, uint64_t mark,
                                              uint64_t next)
{
    if (!heap->compressed_classes)
        return next;
    uint64_t narrow = heap->compact_headers ? mark >> heap->header_klass_shift : (uint32_t)next;
    return narrow ? heap->klass_base + (narrow << heap->klass_shift) : 0;
}
/* Whether objects can move although the epoch stays the same. */
static inline bool hs_moves_objects_concurrently(const hs_reader *reader)
{
    return reader->heap.z.kind != HS_Z_NONE || reader->heap.is_shenandoah;
}

#endif
