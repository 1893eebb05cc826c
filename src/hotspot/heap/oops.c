#include "hotspot/heap/oops.h"

#include "hotspot/heap/zgc.h"
#include "hotspot/vm/mark_word.h"
#include "hotspot/vm/thread_list.h"

/* shenandoahBrooksPointer.hpp, JDK 12: how far before an object its forwarding pointer lies. */
#define BROOKS_POINTER_DISTANCE 8
/* Objects are aligned, so these bits of a forwarding mark are no part of the address. */
#define BELOW_ALIGNMENT UINT64_C(7)

/* arrayOop.hpp: the length follows the mark word and the Klass pointer, if that is separate. */
static uint64_t array_length_offset(const hs_heap_format *heap)
{
    if (heap->compact_headers)
        return HS_MARK_SIZE;
    return HS_MARK_SIZE + (heap->compressed_classes ? sizeof(uint32_t) : sizeof(hs_address));
}

void hs_read_heap_format(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_heap_format *heap = &reader->heap;
    heap->compressed_oops = hs_vm_flag(vm, "UseCompressedOops", 1, false);
    heap->compressed_classes = hs_vm_flag(vm, "UseCompressedClassPointers", 1, true);
    heap->compact_headers = hs_vm_flag(vm, "UseCompactObjectHeaders", 1, false);
    heap->is_shenandoah = hs_vm_flag(vm, "UseShenandoahGC", 1, false);
    heap->has_brooks_pointer = heap->is_shenandoah && vm->release == 12;
    heap->oop_base = hs_static(vm, layout->oop_base);
    heap->oop_shift = hs_static(vm, layout->oop_shift) & 31;
    heap->klass_base = hs_static(vm, layout->klass_base);
    heap->klass_shift = hs_static(vm, layout->klass_shift) & 31;
    heap->header_klass_shift = layout->compact_headers.klass_shift & 63;
    if (heap->compact_headers)
        hs_require(reader, layout->compact_headers.missing, "no object can be read");
    heap->length_offset = array_length_offset(heap);
    heap->mirror_klass_offset = hs_static(vm, layout->mirror_klass_offset);
    if (hs_vm_flag(vm, "UseZGC", 1, false))
        hs_read_z_state(reader);
}

uint64_t hs_heap_epoch(hs_reader *reader)
{
    uint64_t state[] = {hs_collection_count(reader->vm), hs_is_collecting(reader->vm),
                        reader->heap.z.good_mask};
    return hs_hash(HS_HASH_START, state, sizeof state);
}

/* shenandoahForwarding.inline.hpp: an object that has been copied is marked, with the address of
 * its copy. JVMTI and JFR mark objects too, but with no address. */
static hs_address shenandoah_forwardee(hs_reader *reader, hs_address object)
{
    if (reader->heap.has_brooks_pointer)
        return hs_word(reader->vm, object - BROOKS_POINTER_DISTANCE);
    uint64_t mark = hs_word(reader->vm, object), copy = mark & ~BELOW_ALIGNMENT;
    return hs_state_of_mark(mark) == HS_MARK_MARKED && copy ? copy : object;
}

hs_address hs_resolve_oop(hs_reader *reader, uint64_t pointer)
{
    if (reader->heap.z.kind != HS_Z_NONE)
        return hs_z_resolve(reader, pointer);
    return pointer && reader->heap.is_shenandoah ? shenandoah_forwardee(reader, pointer) : pointer;
}

bool hs_is_old_copy(hs_reader *reader, hs_address object)
{
    if (reader->heap.has_brooks_pointer)
        return hs_resolve_oop(reader, object) != object;
    return hs_state_of_mark(hs_word(reader->vm, object)) == HS_MARK_MARKED;
}

hs_address hs_resolve_narrow_oop(hs_reader *reader, uint32_t narrow)
{
    return hs_resolve_oop(reader, hs_decode_narrow_oop(&reader->heap, narrow));
}

hs_address hs_load_oop(hs_reader *reader, hs_address slot)
{
    return reader->heap.compressed_oops
               ? hs_resolve_narrow_oop(reader, (uint32_t)hs_vm_read(reader->vm, slot, 4))
               : hs_resolve_oop(reader, hs_word(reader->vm, slot));
}

hs_address hs_load_root(hs_reader *reader, hs_address base, hs_field field)
{
    uint64_t value = hs_get(reader->vm, base, field);
    return hs_resolve_oop(reader, value && field.is_handle ? hs_word(reader->vm, value) : value);
}
