/* Which objects G1 has found dead. From JDK 17 to 19, a full collection leaves those where they are
 * in a region that is nearly all live, and only a bitmap tells. Later ones fill them. */
#ifndef HS_HOTSPOT_CENSUS_G1_MARKS_H
#define HS_HOTSPOT_CENSUS_G1_MARKS_H

#include "hotspot/heap/heap_ranges.h"

typedef struct {
    hs_address bits; /* 0 if there is no such bitmap */
    hs_address heap_start;
    unsigned shift;
} hs_g1_marks;

/* For a heap that stands still. */
hs_g1_marks hs_find_g1_marks(hs_reader *reader, const hs_ranges *ranges);
/* The end of the part of a range that the bitmap speaks for, or 0. */
hs_address hs_end_of_marked_part(hs_vm *vm, const hs_g1_marks *marks, const hs_range *range);

static inline bool hs_is_marked_by_g1(hs_vm *vm, const hs_g1_marks *marks, hs_address object)
{
    uint64_t index = (object - marks->heap_start) >> marks->shift;
    return hs_word(vm, marks->bits + index / 64 * 8) >> index % 64 & 1;
}

#endif
