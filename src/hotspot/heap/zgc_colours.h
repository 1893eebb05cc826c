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

/* zAddress.hpp names each remapped bit by the old generation's turn, then the young one's. */
enum {
    HS_Z_REMAPPED_00 = 0x1000,
    HS_Z_REMAPPED_01 = 0x2000,
    HS_Z_REMAPPED_10 = 0x4000,
    HS_Z_REMAPPED_11 = 0x8000,
};

/* zAddress.cpp: two of the four are good for the old generation at any time, and two for the young
 * one. `good` is the one bit that suits both. */
static inline uint64_t hs_z_remapped_old_mask(uint64_t good)
{
    uint64_t first_turn = HS_Z_REMAPPED_00 | HS_Z_REMAPPED_01;
    return good & first_turn ? first_turn : HS_Z_REMAPPED_BITS ^ first_turn;
}

static inline uint64_t hs_z_remapped_young_mask(uint64_t good)
{
    uint64_t first_turn = HS_Z_REMAPPED_00 | HS_Z_REMAPPED_10;
    return good & first_turn ? first_turn : HS_Z_REMAPPED_BITS ^ first_turn;
}

#endif
