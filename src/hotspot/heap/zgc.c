#include "hotspot/heap/zgc.h"

#include "hotspot/heap/objects.h"

#include <stdio.h>

#define GRANULE_SHIFT 21
#define PROBE_LIMIT 100000
#define PROBE_CHECK_REACH 32
#define HEAP_SIZE_LIMIT ((uint64_t)1 << 20) /* of the ZHeap structure */
#define THREAD_SIZE_LIMIT 8192
#define PAGED_CYCLE_OFFSET 4 /* of ZPage::_seqnum, which JDK 11 does not list */
#define REMAPPED_BITS UINT64_C(0xf000)
#define REMEMBERED_BITS UINT64_C(0x30)
#define COLOUR_BITS UINT64_C(0xfff0)

enum { YOUNG, OLD };

/* JDK 21 has both collectors, and there the older one's types start with X. */
static hs_field member(const hs_vm *vm, char family, const char *type, const char *name)
{
    char full[128];
    snprintf(full, sizeof full, "%c%s::_%s", family, type, name);
    return hs_tables_field(&vm->tables, full);
}

static uint64_t global(hs_vm *vm, char family, const char *name)
{
    char prefixed[64];
    snprintf(prefixed, sizeof prefixed, "%c%s", family, name);
    hs_address globals = hs_static(vm, member(vm, family, "GlobalsForVMStructs", "instance_p"));
    hs_address variable = hs_get(vm, globals, member(vm, family, "GlobalsForVMStructs", prefixed));
    return variable ? hs_word(vm, variable) : 0;
}

/* Nothing exported leads to the generations. zGeneration.hpp: each lies within the ZHeap, and has
 * its id, the addresses of the page allocator and the page table, and then its forwarding table:
 * a size, which follows the heap's, and the address of the slots. */
static void find_generations(hs_vm *vm, hs_address heap, hs_z_state *z)
{
    hs_address allocator = hs_member(vm, heap, "ZHeap::_page_allocator");
    hs_address pages = hs_member(vm, heap, "ZHeap::_page_table");
    uint64_t size = hs_tables_size(&vm->tables, "ZHeap");
    for (hs_address at = heap + 8; at < heap + size && at < heap + HEAP_SIZE_LIMIT; at += 8) {
        if (hs_word(vm, at) != allocator || hs_word(vm, at + 8) != pages)
            continue;
        uint64_t id = hs_vm_read(vm, at - 8, 1), granules = hs_word(vm, at + 16);
        if (id <= OLD && granules && granules - 1 <= z->offset_mask >> GRANULE_SHIFT)
            z->tables[id] = hs_word(vm, at + 24);
    }
}

/* JDK 13 to 16 have the forwarding tables of 17, but do not list them. zHeap.hpp: the table follows
 * the page table, and is of its shape. zForwarding.hpp: a range of two words, then the shift. */
static void complete_unlisted_tables(hs_vm *vm, hs_address heap, hs_z_state *z)
{
    uint64_t colours = z->good_mask | z->bad_mask;
    z->offset_mask = (colours & (0 - colours)) - 1;
    z->page_start = (hs_field){.exists = true, .size = 8, .at = 0};
    z->alignment_shift = (hs_field){.exists = true, .size = 8, .at = 16};
    z->tables[OLD] = hs_get_named(
        vm, hs_member(vm, heap, "ZHeap::_page_table") + hs_tables_size(&vm->tables, "ZPageTable"),
        "ZGranuleMapForPageTable::_map");
}

void hs_read_z_state(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    hs_z_state *z = &reader->heap.z;
    bool is_generational = hs_has_field(vm, "ZGlobalsForVMStructs::_ZPointerLoadGoodMask") &&
                           hs_vm_flag(vm, "ZGenerational", 1, true);
    char family = !is_generational && hs_has_field(vm, "XHeap::_page_table") ? 'X' : 'Z';
    hs_address heap =
        hs_static(vm, vm->layout.heap) + member(vm, family, "CollectedHeap", "heap").at;
    z->good_mask = global(vm, family, is_generational ? "PointerLoadGoodMask" : "AddressGoodMask");
    z->bad_mask = global(vm, family, is_generational ? "PointerLoadBadMask" : "AddressWeakBadMask");
    if (hs_has_field(vm, "ZPage::_forwarding")) {
        z->kind = HS_Z_PAGED;
        z->offset_mask = (uint64_t)hs_tables_constant(&vm->tables, "ZAddressOffsetMask", 0);
        z->tables[OLD] = hs_word(vm, hs_member(vm, heap, "ZHeap::_pagetable"));
        z->page_cycle = (hs_field){.exists = true, .size = 4, .at = PAGED_CYCLE_OFFSET};
        return;
    }
    z->kind = is_generational ? HS_Z_GENERATIONAL : HS_Z_SINGLE;
    z->offset_mask = global(vm, family, "AddressOffsetMask");
    z->page_start = member(vm, family, "Forwarding", "virtual");
    z->alignment_shift = member(vm, family, "Forwarding", "object_alignment_shift");
    z->entry_count = member(vm, family, "Forwarding", "entries");
    z->entries_offset = hs_tables_size(&vm->tables, family == 'X' ? "XForwarding" : "ZForwarding");
    z->page_top = member(vm, family, "Page", "top");
    z->page_cycle = member(vm, family, "Page", "seqnum");
    hs_field page_table = member(vm, family, "Heap", "page_table");
    z->pages =
        page_table.exists && z->page_top.exists
            ? hs_get(vm, heap + page_table.at, member(vm, family, "GranuleMapForPageTable", "map"))
            : 0;
    if (is_generational)
        find_generations(vm, heap, z);
    else if (!z->page_start.exists && vm->release <= 16)
        complete_unlisted_tables(vm, heap, z);
    else
        z->tables[OLD] = hs_get(vm, heap + member(vm, family, "Heap", "forwarding_table").at,
                                member(vm, family, "GranuleMapForForwarding", "map"));
}

/* The slot at which the search for an object's entry starts. */
static uint32_t first_slot(uint64_t index)
{
    uint32_t key = (uint32_t)index * 32767 - 1;
    key = (key ^ key >> 12) * 5;
    key = (key ^ key >> 4) * 2057;
    return key ^ key >> 16;
}

/* zForwardingEntry.hpp: from which object of the page, and to which offset of the heap. */
typedef struct {
    bool is_populated;
    uint64_t from_index, to_offset;
} forwarding_entry;

static forwarding_entry entry_at(hs_reader *reader, hs_address entries, uint64_t count,
                                 uint64_t slot)
{
    uint64_t bits = hs_word(reader->vm, entries + 8 * (slot & (count - 1)));
    if (reader->heap.z.kind == HS_Z_PAGED)
        return (forwarding_entry){bits != UINT64_MAX, bits >> 42, bits & ((UINT64_C(1) << 42) - 1)};
    return (forwarding_entry){bits & 1, bits >> 46, bits >> 1 & ((UINT64_C(1) << 45) - 1)};
}

/* The hash function is code, which no table describes. The entry that follows an empty slot cannot
 * have been displaced, so it shows whether ours is the same. */
static void check_probing(hs_reader *reader, hs_address entries, uint64_t count,
                          uint64_t empty_slot)
{
    hs_z_state *z = &reader->heap.z;
    for (uint64_t slot = empty_slot + 1;
         !z->is_probing_checked && slot <= empty_slot + PROBE_CHECK_REACH; slot++) {
        forwarding_entry entry = entry_at(reader, entries, count, slot);
        if (entry.is_populated) {
            z->is_probing_checked = true;
            z->is_probing_wrong = (first_slot(entry.from_index) ^ slot) & (count - 1);
        }
    }
}

/* Without an entry, the object has not moved yet. */
static uint64_t look_up(hs_reader *reader, hs_address entries, uint64_t count, uint64_t index,
                        uint64_t offset)
{
    uint64_t start = first_slot(index), slot = start;
    for (; slot - start < count && slot - start < PROBE_LIMIT; slot++) {
        forwarding_entry entry = entry_at(reader, entries, count, slot);
        if (!entry.is_populated)
            break;
        if (entry.from_index == index)
            return entry.to_offset;
    }
    check_probing(reader, entries, count, slot);
    return reader->heap.z.is_probing_wrong ? HS_UNRESOLVED : offset;
}

static hs_address forwarding_of(hs_reader *reader, int generation, uint64_t offset)
{
    hs_address table = reader->heap.z.tables[generation];
    return table ? hs_word(reader->vm, table + 8 * (offset >> GRANULE_SHIFT)) : 0;
}

static uint64_t forward(hs_reader *reader, int generation, uint64_t offset)
{
    hs_vm *vm = reader->vm;
    const hs_z_state *z = &reader->heap.z;
    hs_address forwarding = forwarding_of(reader, generation, offset);
    if (!forwarding)
        return z->tables[generation] ? offset : HS_UNRESOLVED;
    uint64_t index = (offset - hs_word(vm, forwarding + z->page_start.at)) >>
                     (hs_get(vm, forwarding, z->alignment_shift) & 63);
    return look_up(reader, forwarding + z->entries_offset,
                   hs_vm_read(vm, forwarding + z->entry_count.at, 4), index, offset);
}

/* JDK 11 keeps the table in the page, and marks a page that has one in the low bit. */
static uint64_t forward_by_page(hs_reader *reader, uint64_t offset)
{
    hs_vm *vm = reader->vm;
    hs_address page = forwarding_of(reader, OLD, offset);
    if (!(page & 1))
        return offset;
    page--;
    uint64_t type = hs_vm_read(vm, hs_member(vm, page, "ZPage::_type"), 1);
    unsigned shift = type == 0   ? global(vm, 'Z', "ObjectAlignmentSmallShift") & 63
                     : type == 1 ? 12
                                 : GRANULE_SHIFT;
    hs_address table = hs_member(vm, page, "ZPage::_forwarding");
    return look_up(reader, hs_get_named(vm, table, "ZForwardingTable::_table"),
                   hs_get_named(vm, table, "ZForwardingTable::_size"),
                   (offset - hs_word(vm, hs_member(vm, page, "ZPage::_virtual"))) >> shift, offset);
}

/* A pointer that is good for one generation can only be out of date in the other. */
static int generation_of(hs_reader *reader, uint64_t pointer, uint64_t offset)
{
    uint64_t good = reader->heap.z.good_mask;
    if (pointer & (good & 0x3000 ? 0x3000 : 0xc000))
        return YOUNG;
    if (pointer & (good & 0x5000 ? 0x5000 : 0xa000) ||
        (pointer & REMEMBERED_BITS) == REMEMBERED_BITS)
        return OLD;
    return forwarding_of(reader, YOUNG, offset) ? YOUNG : OLD;
}

/* The address starts just above the one remapped bit that is set. */
static unsigned address_shift(uint64_t colour)
{
    return (unsigned)__builtin_ctzll(colour & REMAPPED_BITS) + 1;
}

hs_address hs_z_resolve(hs_reader *reader, uint64_t pointer)
{
    const hs_z_state *z = &reader->heap.z;
    if (pointer == HS_UNRESOLVED)
        return pointer;
    if (z->kind != HS_Z_GENERATIONAL) {
        uint64_t offset = pointer & z->offset_mask;
        if (pointer & z->bad_mask)
            offset = z->kind == HS_Z_PAGED ? forward_by_page(reader, offset)
                                           : forward(reader, OLD, offset);
        return pointer ? offset | z->good_mask : 0;
    }
    if (!(pointer & ~COLOUR_BITS) || !(pointer & REMAPPED_BITS))
        return 0;
    uint64_t offset = pointer >> address_shift(pointer) & z->offset_mask;
    if (pointer & z->bad_mask)
        offset = forward(reader, generation_of(reader, pointer, offset), offset);
    return offset | (z->offset_mask + 1);
}

static bool lacks_colour(const hs_reader *reader, uint64_t pointer)
{
    const hs_z_state *z = &reader->heap.z;
    return z->kind == HS_Z_GENERATIONAL && (pointer & ~z->offset_mask) == z->offset_mask + 1;
}

/* The collection during which the page was handed out, or 0 if there is none. */
static uint64_t page_cycle(hs_reader *reader, uint64_t offset)
{
    const hs_z_state *z = &reader->heap.z;
    hs_address pages = z->kind == HS_Z_PAGED ? z->tables[OLD] : z->pages;
    hs_address page =
        pages ? hs_word(reader->vm, pages + 8 * (offset >> GRANULE_SHIFT)) & ~UINT64_C(1) : 0;
    return page ? hs_get(reader->vm, page, z->page_cycle) : 0;
}

hs_address hs_z_forwarded(hs_reader *reader, hs_address object)
{
    const hs_z_state *z = &reader->heap.z;
    uint64_t offset = object & z->offset_mask;
    uint64_t moved =
        z->kind == HS_Z_PAGED
            ? forward_by_page(reader, offset)
            : forward(reader, forwarding_of(reader, YOUNG, offset) ? YOUNG : OLD, offset);
    if (moved == offset || moved == HS_UNRESOLVED)
        return object;
    /* An emptied page is handed out again while its forwarding table lives on. It is then no older
     * than the page that its former objects went to, and the table says nothing of the new ones. */
    uint64_t cycle = page_cycle(reader, offset);
    return cycle && cycle >= page_cycle(reader, moved) ? object : object - offset + moved;
}

bool hs_z_is_allocated(hs_reader *reader, hs_address object)
{
    const hs_z_state *z = &reader->heap.z;
    uint64_t offset = object & z->offset_mask;
    hs_address page = z->pages ? hs_word(reader->vm, z->pages + 8 * (offset >> GRANULE_SHIFT)) : 0;
    return !z->pages || (page && offset < hs_get(reader->vm, page, z->page_top));
}

static bool is_colour(uint64_t colour)
{
    return __builtin_popcountll(colour & REMAPPED_BITS) == 1;
}

/* Where the colour could not be found, only a pointer into a page that stays put is of any use. */
static uint64_t paint(hs_reader *reader, uint64_t pointer, uint64_t colour)
{
    const hs_z_state *z = &reader->heap.z;
    uint64_t offset = pointer & z->offset_mask;
    if (!is_colour(colour) && z->tables[YOUNG] && z->tables[OLD] &&
        !forwarding_of(reader, YOUNG, offset) && !forwarding_of(reader, OLD, offset))
        colour = z->good_mask;
    return is_colour(colour) ? pointer << address_shift(colour) | (colour & COLOUR_BITS)
                             : HS_UNRESOLVED;
}

static bool is_watermark_of(hs_vm *vm, hs_address mark, hs_address thread)
{
    return mark > HS_PAGE_SIZE && mark % 8 == 0 &&
           hs_word(vm, mark + HS_WATERMARK_THREAD) == thread &&
           is_colour(hs_vm_read(vm, mark + HS_WATERMARK_STATE, 4) >> 1) &&
           hs_vm_read(vm, mark + HS_WATERMARK_NEWEST, 4) < HS_WATERMARK_COLOUR_COUNT &&
           is_colour(hs_word(vm, mark + HS_WATERMARK_COLOURS));
}

/* JavaThread::_stack_watermarks is not listed, and moves from release to release. It comes after
 * the field for the mounted continuation. Gives 0 if it is not there. */
static hs_address find_watermark(hs_vm *vm, hs_address thread)
{
    hs_field *field = &vm->unlisted.z_watermarks;
    uint64_t size = field->exists ? 0 : hs_tables_size(&vm->tables, "JavaThread");
    for (uint64_t at = vm->layout.thread_continuation.at;
         !field->exists && at < size && at < THREAD_SIZE_LIMIT; at += 8)
        if (is_watermark_of(vm, hs_word(vm, thread + at), thread))
            *field = (hs_field){.exists = true, .size = 8, .at = at};
    hs_address mark = hs_get(vm, thread, *field);
    return is_watermark_of(vm, mark, thread) ? mark : 0;
}

/* A stack is brought up to date lazily, from its top. Its watermark object records the colour of
 * the frames that were reached, and of those that were left behind in earlier phases. */
static uint64_t stack_colour(hs_vm *vm, hs_address thread, hs_address sp)
{
    hs_address mark = find_watermark(vm, thread);
    if (!mark)
        return 0;
    uint64_t state = hs_vm_read(vm, mark + HS_WATERMARK_STATE, 4), epoch = state >> 1;
    hs_address iterator = hs_word(vm, mark + HS_WATERMARK_ITERATOR);
    if (state & 1 || !iterator || sp <= hs_word(vm, iterator + HS_WATERMARK_ITERATOR_REACHED))
        return epoch;
    for (uint64_t i = hs_vm_read(vm, mark + HS_WATERMARK_NEWEST, 4); i < HS_WATERMARK_COLOUR_COUNT;
         i--) {
        hs_address pair = mark + HS_WATERMARK_COLOURS + 16 * i, limit = hs_word(vm, pair + 8);
        if (limit == 0 || sp <= limit)
            return hs_word(vm, pair);
    }
    return epoch;
}

uint64_t hs_z_colour_stack_pointer(hs_reader *reader, hs_address thread, hs_address sp,
                                   uint64_t pointer)
{
    return lacks_colour(reader, pointer)
               ? paint(reader, pointer, stack_colour(reader->vm, thread, sp))
               : pointer;
}

uint64_t hs_z_colour_code_pointer(hs_reader *reader, hs_address frame_complete, uint64_t pointer)
{
    if (!lacks_colour(reader, pointer))
        return pointer;
    /* The entry barrier, which ends the prologue, compares with the colour: cmp [r15+d8], imm32 */
    for (hs_address at = frame_complete - 32; at < frame_complete; at++)
        if (hs_vm_read(reader->vm, at, 3) == 0x7f8141)
            return paint(reader, pointer, hs_vm_read(reader->vm, at + 4, 4));
    return paint(reader, pointer, 0);
}

uint64_t hs_z_colour_chunk_pointer(hs_reader *reader, hs_address stack_end, uint64_t pointer)
{
    return lacks_colour(reader, pointer) ? paint(reader, pointer, hs_word(reader->vm, stack_end))
                                         : pointer;
}
