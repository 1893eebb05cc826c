/* The parts of generational ZGC that depend on the processor, as they are on x86-64.
 *
 * zAddress.hpp: the low 16 bits of a pointer in the heap are its colour, RRRRMMmmFFrr0000: four
 * remapped bits, marks, two remembered bits, and zeros. Of the remapped bits exactly one is set,
 * and the address starts right above it. AArch64 has those four bits inverted, and no such overlap.
 */
#ifndef HS_HOTSPOT_HEAP_ZGC_COLOURS_H
#define HS_HOTSPOT_HEAP_ZGC_COLOURS_H

#include <stdbool.h>
#include <stdint.h>

#define HS_Z_REMAPPED_BITS UINT64_C(0xf000)

static inline bool hs_z_is_colour(uint64_t colour)
{
    return __builtin_popcountll(colour & HS_Z_REMAPPED_BITS) == 1;
}

/* `colour` has a remapped bit. */
static inline unsigned hs_z_address_shift(uint64_t colour)
{
    return (unsigned)__builtin_ctzll(colour & HS_Z_REMAPPED_BITS) + 1;
}

/* Two of the remapped bits are good for the old generation at any time: 0011 and 1100 take turns.
 * So do 0101 and 1010 for the young one. The good mask is the one bit that suits both. */
static inline uint64_t hs_z_remapped_old_mask(uint64_t good_mask)
{
    return good_mask & 0x3000 ? 0x3000 : 0xc000;
}

static inline uint64_t hs_z_remapped_young_mask(uint64_t good_mask)
{
    return good_mask & 0x5000 ? 0x5000 : 0xa000;
}

/* zStackWatermark.hpp: _old_watermarks and _old_watermarks_newest. They follow a mutex of the C
 * library, whose size depends on the processor. */
enum { HS_Z_OLD_WATERMARKS = 176, HS_Z_OLD_WATERMARKS_NEWEST = 224 };

#endif
