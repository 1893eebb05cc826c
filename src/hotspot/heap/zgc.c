/* ZGC moves objects while the application runs, and fixes a pointer only when it is next loaded. So
 * each pointer carries a colour: bits that tell in which phase it was last known to be right. One
 * that has a bit of the bad mask may be out of date, and is looked up in a forwarding table.
 *
 * Without generations, the colour lies above the offset, and the heap is mapped once for each
 * colour: a coloured pointer is an address. With them, it lies below (zgc_colours.h); the address
 * is the offset with the next higher bit set (zAddress.cpp). Stacks, nmethods and new stack chunks
 * then hold plain addresses, and keep one colour for all of them elsewhere. */
#include "hotspot/heap/zgc.h"

#include "hotspot/heap/zgc_colours.h"
#include "hotspot/heap/zgc_pages.h"
#include "hotspot/heap/zgc_watermark.h"

/* zAddress.hpp, with generations. */
#define REMEMBERED_BITS UINT64_C(0x30)
#define COLOUR_BITS UINT64_C(0xfff0)

#define NO_POINTERS "no object can be read"

/* ZGlobalsForVMStructs holds the address of each variable. */
static uint64_t read_global(hs_vm *vm, hs_field globals, hs_field pointer)
{
    hs_address variable = hs_get(vm, hs_static(vm, globals), pointer);
    return variable ? hs_word(vm, variable) : 0;
}

static bool read_generational_masks(hs_reader *reader, hs_z_state *z)
{
    __auto_type rows = &z->layout->generational_colours;
    if (!hs_require(reader, rows->missing, NO_POINTERS))
        return false;
    z->good_mask = read_global(reader->vm, rows->globals, rows->load_good_mask);
    z->bad_mask = read_global(reader->vm, rows->globals, rows->load_bad_mask);
    z->offset_mask = read_global(reader->vm, rows->globals, rows->offset_mask);
    return true;
}

static bool read_masks(hs_reader *reader, hs_z_state *z)
{
    __auto_type rows = &z->layout->colours;
    if (!hs_require(reader, rows->missing, NO_POINTERS))
        return false;
    z->good_mask = read_global(reader->vm, rows->globals, rows->good_mask);
    z->bad_mask = read_global(reader->vm, rows->globals, rows->weak_bad_mask);
    if (rows->offset_mask.exists) {
        z->offset_mask = read_global(reader->vm, rows->globals, rows->offset_mask);
    } else if (z->kind == HS_Z_PAGED) {
        z->offset_mask = z->layout->paged.offset_mask;
    } else {
        /* JDK 13 to 16 do not list it. zAddress.cpp: the offset is all that lies below the lowest
         * bit of colour, and one of the two masks has that bit. */
        uint64_t colours = z->good_mask | z->bad_mask;
        z->offset_mask = (colours & (0 - colours)) - 1;
    }
    return true;
}

/* Each kind is known by either of two names, so that the lack of one is reported as such. */
static hs_z_kind kind_of(const hs_z_layout *layout)
{
    if (layout->generational_colours.load_good_mask.exists ||
        layout->generational_colours.load_bad_mask.exists)
        return HS_Z_GENERATIONAL;
    return layout->paged.page_forwarding.exists || layout->paged.page_table.exists ? HS_Z_PAGED
                                                                                   : HS_Z_SINGLE;
}

void hs_read_z_state(hs_reader *reader)
{
    hs_z_state *z = &reader->heap.z;
    /* Only the releases that have both collectors have this flag. */
    bool is_x = !hs_vm_flag(reader->vm, "ZGenerational", 1, true);
    z->layout = is_x ? &reader->layout->x : &reader->layout->z;
    z->kind = kind_of(z->layout);
    if (z->kind == HS_Z_GENERATIONAL ? read_generational_masks(reader, z) : read_masks(reader, z))
        hs_z_find_tables(reader);
    else
        z->kind = HS_Z_UNREADABLE;
}

/* zBarrier.inline.hpp, remap_generation: whose forwarding table applies to a bad pointer. */
static hs_z_generation generation_of(hs_reader *reader, uint64_t pointer, uint64_t offset)
{
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(reader->vm->memory.target->arch);
    uint64_t remapped = hs_z_remapped_bits(cpu, pointer);
    uint64_t good = hs_z_remapped_bits(cpu, reader->heap.z.good_mask);
    /* A pointer that is good for one generation can be out of date only in the other. */
    if (remapped & hs_z_remapped_old_mask(good))
        return HS_Z_YOUNG;
    if (remapped & hs_z_remapped_young_mask(good))
        return HS_Z_OLD;
    /* Only a pointer from one old object to another has both remembered bits. */
    if ((pointer & REMEMBERED_BITS) == REMEMBERED_BITS)
        return HS_Z_OLD;
    /* At most one of the tables has the page. */
    return hs_z_is_relocated(reader, HS_Z_YOUNG, offset) ? HS_Z_YOUNG : HS_Z_OLD;
}

static uint64_t heap_base(const hs_z_state *z)
{
    return z->offset_mask + 1;
}

hs_address hs_z_resolve(hs_reader *reader, uint64_t pointer)
{
    const hs_z_state *z = &reader->heap.z;
    if (!pointer || pointer == HS_UNRESOLVED)
        return pointer;
    if (z->kind == HS_Z_UNREADABLE)
        return HS_UNRESOLVED;
    if (z->kind != HS_Z_GENERATIONAL) {
        uint64_t offset = pointer & z->offset_mask;
        if (pointer & z->bad_mask)
            offset = hs_z_forward(reader, HS_Z_OLD, offset);
        return offset | z->good_mask;
    }
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(reader->vm->memory.target->arch);
    /* null has a colour too */
    if (!(pointer & ~COLOUR_BITS) || !hs_z_remapped_bits(cpu, pointer))
        return 0;
    uint64_t offset = pointer >> hs_z_address_shift(cpu, pointer) & z->offset_mask;
    if (pointer & z->bad_mask)
        offset = hs_z_forward(reader, generation_of(reader, pointer, offset), offset);
    return offset | heap_base(z);
}

static bool lacks_colour(const hs_reader *reader, uint64_t pointer)
{
    const hs_z_state *z = &reader->heap.z;
    return z->kind == HS_Z_GENERATIONAL && (pointer & ~z->offset_mask) == heap_base(z);
}

static bool is_known_to_stay(hs_reader *reader, uint64_t offset)
{
    const hs_z_state *z = &reader->heap.z;
    return z->forwarding_tables[HS_Z_YOUNG] && z->forwarding_tables[HS_Z_OLD] &&
           !hs_z_is_relocated(reader, HS_Z_YOUNG, offset) &&
           !hs_z_is_relocated(reader, HS_Z_OLD, offset);
}

/* Where the colour could not be found, only a pointer into a page that stays put is of any use. */
static uint64_t add_colour(hs_reader *reader, uint64_t pointer, uint64_t colour)
{
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(reader->vm->memory.target->arch);
    const hs_z_state *z = &reader->heap.z;
    if (!hs_z_is_colour(cpu, colour) && is_known_to_stay(reader, pointer & z->offset_mask))
        colour = z->good_mask;
    return hs_z_is_colour(cpu, colour)
               ? pointer << hs_z_address_shift(cpu, colour) | (colour & COLOUR_BITS)
               : HS_UNRESOLVED;
}

uint64_t hs_z_colour_stack_pointer(hs_reader *reader, hs_address thread, hs_address sp,
                                   uint64_t pointer)
{
    return lacks_colour(reader, pointer)
               ? add_colour(reader, pointer, hs_z_stack_colour(reader->vm, thread, sp))
               : pointer;
}

/* An nmethod's colour is the value that its entry barrier compares with. */
uint64_t hs_z_colour_code_pointer(hs_reader *reader, hs_address frame_complete, uint64_t pointer)
{
    if (!lacks_colour(reader, pointer))
        return pointer;
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(reader->vm->memory.target->arch);
    hs_address_space memory = hs_memory_address_space(&reader->vm->memory);
    return add_colour(reader, pointer, cpu->find_entry_guard(&memory, frame_complete));
}

/* zStackChunkGCData.hpp: a chunk's colour is the first word after its stack. */
uint64_t hs_z_colour_chunk_pointer(hs_reader *reader, hs_address stack_end, uint64_t pointer)
{
    return lacks_colour(reader, pointer)
               ? add_colour(reader, pointer, hs_word(reader->vm, stack_end))
               : pointer;
}
