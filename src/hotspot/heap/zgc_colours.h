/* The colours of generational ZGC.
 *
 * zAddress.hpp: the low 16 bits of a pointer in the heap are its colour, RRRRMMmmFFrr0000: four
 * remapped bits, marks, two remembered bits, and zeros. Of the remapped bits exactly one holds.
 * Whether that one is set or clear, and where the address starts, depends on the processor. */
#ifndef HS_HOTSPOT_HEAP_ZGC_COLOURS_H
#define HS_HOTSPOT_HEAP_ZGC_COLOURS_H

#include "hotspot/cpu/cpu_list.h"

#define HS_Z_REMAPPED_BITS UINT64_C(0xf000)

/* With the one that holds set. */
static inline uint64_t hs_z_remapped_bits(const hs_hotspot_cpu *cpu, uint64_t colour)
{
    return (colour ^ cpu->z.inverted_bits) & HS_Z_REMAPPED_BITS;
}

static inline bool hs_z_is_colour(const hs_hotspot_cpu *cpu, uint64_t colour)
{
    return __builtin_popcountll(hs_z_remapped_bits(cpu, colour)) == 1;
}

/* `colour` has a remapped bit. */
static inline unsigned hs_z_address_shift(const hs_hotspot_cpu *cpu, uint64_t colour)
{
    return cpu->z.address_shift(hs_z_remapped_bits(cpu, colour));
}

/* Two of the remapped bits are good for the old generation at any time: 0011 and 1100 take turns.
 * So do 0101 and 1010 for the young one. `good` is the one bit that suits both. */
static inline uint64_t hs_z_remapped_old_mask(uint64_t good)
{
    return good & 0x3000 ? 0x3000 : 0xc000;
}

static inline uint64_t hs_z_remapped_young_mask(uint64_t good)
{
    return good & 0x5000 ? 0x5000 : 0xa000;
}

#endif
