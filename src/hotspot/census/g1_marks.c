#include "hotspot/census/g1_marks.h"

#define FIRST_RELEASE 17
#define LAST_RELEASE 19
#define HEAP_SIZE_LIMIT 8192
#define MARKER_REACH 512

/* g1ConcurrentMark.hpp: a G1ConcurrentMark has a pointer to the heap, then two bitmaps, then
 * pointers to the previous and the next of those. markBitMap.hpp has the members of each; the last
 * of them points to its own bitmap too, so the pair of pointers is sought from behind.
 * heapRegion.hpp: _prev_top_at_mark_start follows the region's type and four words. */
enum {
    MARKER_HEAP = 8,
    BITMAP_START = 8,
    BITMAP_WORDS = 16,
    BITMAP_SHIFTER = 24,
    BITMAP_BITS = 32,
    BITMAP_SIZE = 40
};
enum { TOP_AT_MARK_START_AFTER_TYPE = 36 };

static hs_g1_marks read_bitmap(hs_vm *vm, hs_address marker)
{
    for (hs_address at = marker + MARKER_REACH; at > marker; at -= 8) {
        hs_address bitmap = hs_word(vm, at), next = hs_word(vm, at + 8);
        unsigned shifter = hs_vm_read(vm, bitmap + BITMAP_SHIFTER, 4) & 31;
        if (bitmap > marker && bitmap < at && next > marker && next < at && next != bitmap &&
            hs_word(vm, bitmap + BITMAP_SIZE) << shifter == hs_word(vm, bitmap + BITMAP_WORDS))
            return (hs_g1_marks){hs_word(vm, bitmap + BITMAP_BITS),
                                 hs_word(vm, bitmap + BITMAP_START), shifter + 3};
    }
    return (hs_g1_marks){0};
}

hs_address hs_end_of_marked_part(hs_vm *vm, const hs_g1_marks *marks, const hs_range *range)
{
    return marks->bits ? hs_word(vm, range->g1_region + vm->layout.g1.region_type.at +
                                         TOP_AT_MARK_START_AFTER_TYPE)
                       : 0;
}

hs_g1_marks hs_find_g1_marks(hs_reader *reader, const hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_g1_marks marks = {0};
    if (vm->release < FIRST_RELEASE || vm->release > LAST_RELEASE || !ranges->items->g1_region)
        return marks;
    hs_address heap = hs_static(vm, vm->layout.heap);
    for (uint64_t at = 0; !marks.bits && at < vm->layout.g1.heap_size && at < HEAP_SIZE_LIMIT;
         at += 8)
        if (hs_word(vm, hs_word(vm, heap + at) + MARKER_HEAP) == heap)
            marks = read_bitmap(vm, hs_word(vm, heap + at));
    HS_EACH (range, *ranges) {
        hs_address end = hs_end_of_marked_part(vm, &marks, range);
        if (end < range->start || end > range->end || range->start < marks.heap_start)
            return (hs_g1_marks){0};
    }
    return marks;
}
