/* The heap is divided into granules of 2 MiB, and a page takes one or more of them. The page table
 * has a slot for each granule, which leads to its ZPage. A forwarding table has the same shape, and
 * leads to a ZForwarding while the page's objects are being moved, and until the next collection.
 * That is a hash table with linear probing, from an object's index in its page to its new offset.
 *
 * JDK 11 and 12 have no separate forwarding table: the hash table is a member of the ZPage. */
#include "hotspot/heap/zgc_pages.h"

#define GRANULE_SHIFT 21               /* zGlobals.hpp */
#define PAGE_IS_RELOCATING UINT64_C(1) /* zPageTableEntry.hpp, JDK 11 and 12: in a page's slot */
#define PROBE_LIMIT 100000
#define PROBE_CHECK_REACH 32

/* zForwardingEntry.hpp: from the lowest bit up, "populated", the new offset, and the index. */
enum {
    ENTRY_POPULATED = 1,
    ENTRY_OFFSET_SHIFT = 1,
    ENTRY_OFFSET_BITS = 45,
    ENTRY_INDEX_SHIFT = 46
};
/* zForwardingTableEntry.hpp, JDK 11 and 12: the new offset, then the index. All ones if empty. */
enum { PAGED_ENTRY_OFFSET_BITS = 42 };

/* Nothing that is listed leads to the two ZGenerations. They lie within the ZHeap, and are known
 * by their pointers to its page allocator and its page table. */
static void find_generations(hs_vm *vm, hs_address collected_heap, hs_z_state *z)
{
    hs_address heap = collected_heap + z->layout->generations.heap.at;
    hs_address allocator = heap + z->layout->generations.page_allocator.at;
    hs_address page_table = heap + z->layout->generations.page_table.at;
    hs_address last = heap + z->layout->generations.heap_size - HS_Z_GENERATION_PAGE_ALLOCATOR;
    for (hs_address at = heap; at < last; at += 8) {
        if (hs_word(vm, at + HS_Z_GENERATION_PAGE_ALLOCATOR) != allocator ||
            hs_word(vm, at + HS_Z_GENERATION_PAGE_TABLE) != page_table)
            continue;
        uint64_t id = hs_vm_read(vm, at + HS_Z_GENERATION_ID, 1);
        uint64_t granules = hs_word(vm, at + HS_Z_GENERATION_FORWARDING_SIZE);
        if (id < HS_Z_GENERATION_COUNT && granules &&
            granules - 1 <= z->offset_mask >> GRANULE_SHIFT)
            z->forwarding_tables[id] = hs_word(vm, at + HS_Z_GENERATION_FORWARDING_MAP);
    }
}

/* The first name that keeps the forwarding tables from being read, or NULL. */
static const char *missing_for_forwarding(const hs_z_state *z)
{
    if (z->kind == HS_Z_PAGED)
        return z->layout->paged.missing;
    if (z->layout->forwarding.missing)
        return z->layout->forwarding.missing;
    return z->kind == HS_Z_GENERATIONAL ? z->layout->generations.missing
                                        : z->layout->forwarding_table.missing;
}

void hs_z_find_tables(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    hs_z_state *z = &reader->heap.z;
    const hs_z_layout *layout = z->layout;
    hs_address heap = hs_static(vm, vm->layout.heap);
    if (!layout->pages.missing)
        z->page_table = hs_get(vm, heap + layout->pages.heap.at + layout->pages.page_table.at,
                               layout->pages.map);
    if (missing_for_forwarding(z))
        return;
    if (z->kind == HS_Z_PAGED)
        z->page_table = hs_word(vm, heap + layout->paged.heap.at + layout->paged.page_table.at);
    else if (z->kind == HS_Z_GENERATIONAL)
        find_generations(vm, heap, z);
    else
        z->forwarding_tables[HS_Z_OLD] = hs_get(
            vm, heap + layout->forwarding_table.heap.at + layout->forwarding_table.in_heap.at,
            layout->forwarding_table.map);
}

static uint64_t granule_slot(hs_vm *vm, hs_address table, uint64_t offset)
{
    return table ? hs_word(vm, table + 8 * (offset >> GRANULE_SHIFT)) : 0;
}

/* The ZPage that has this offset, or 0. */
static hs_address page_at(hs_reader *reader, uint64_t offset)
{
    const hs_z_state *z = &reader->heap.z;
    if (z->kind != HS_Z_PAGED)
        hs_require(reader, z->layout->pages.missing, "dead objects cannot be told from live ones");
    return granule_slot(reader->vm, z->page_table, offset) & ~PAGE_IS_RELOCATING;
}

/* zHash.inline.hpp: the slot at which the search for an object's entry starts. */
static uint32_t first_slot(uint64_t index)
{
    uint32_t key = (uint32_t)index * 32767 - 1;
    key = (key ^ key >> 12) * 5;
    key = (key ^ key >> 4) * 2057;
    return key ^ key >> 16;
}

/* The number of entries is a power of two. */
typedef struct {
    hs_address entries;
    uint64_t count;
} entry_table;

typedef struct {
    bool is_populated;
    uint64_t from_index, to_offset;
} forwarding_entry;

static uint64_t low_bits(uint64_t value, unsigned count)
{
    return value & ((UINT64_C(1) << count) - 1);
}

static forwarding_entry entry_at(hs_reader *reader, entry_table table, uint64_t slot)
{
    uint64_t bits = hs_word(reader->vm, table.entries + 8 * (slot & (table.count - 1)));
    if (reader->heap.z.kind == HS_Z_PAGED)
        return (forwarding_entry){.is_populated = bits != UINT64_MAX,
                                  .from_index = bits >> PAGED_ENTRY_OFFSET_BITS,
                                  .to_offset = low_bits(bits, PAGED_ENTRY_OFFSET_BITS)};
    return (forwarding_entry){.is_populated = bits & ENTRY_POPULATED,
                              .from_index = bits >> ENTRY_INDEX_SHIFT,
                              .to_offset = low_bits(bits >> ENTRY_OFFSET_SHIFT, ENTRY_OFFSET_BITS)};
}

/* The hash function is code, which no table describes. The entry that follows an empty slot cannot
 * have been displaced, so it shows whether ours is the same. */
static void check_probing(hs_reader *reader, entry_table table, uint64_t empty_slot)
{
    hs_z_state *z = &reader->heap.z;
    for (uint64_t slot = empty_slot + 1;
         !z->is_probing_checked && slot <= empty_slot + PROBE_CHECK_REACH; slot++) {
        forwarding_entry entry = entry_at(reader, table, slot);
        if (entry.is_populated) {
            z->is_probing_checked = true;
            z->is_probing_wrong = (first_slot(entry.from_index) ^ slot) & (table.count - 1);
        }
    }
}

/* Without an entry, the object has not moved yet. */
static uint64_t look_up(hs_reader *reader, entry_table table, uint64_t index, uint64_t offset)
{
    uint64_t start = first_slot(index), slot = start;
    for (; slot - start < table.count && slot - start < PROBE_LIMIT; slot++) {
        forwarding_entry entry = entry_at(reader, table, slot);
        if (!entry.is_populated)
            break;
        if (entry.from_index == index)
            return entry.to_offset;
    }
    check_probing(reader, table, slot);
    return reader->heap.z.is_probing_wrong ? HS_UNRESOLVED : offset;
}

/* Objects are aligned by the size of their page, and indexed in steps of that alignment. */
static uint64_t paged_alignment_shift(hs_vm *vm, const hs_z_layout *layout, hs_address page)
{
    uint64_t type = hs_vm_read(vm, page + layout->paged.page_type.at, 1);
    if (type == layout->paged.medium_type)
        return layout->paged.medium_alignment_shift;
    if (type != layout->paged.small_type)
        return layout->paged.large_alignment_shift;
    hs_address globals = hs_static(vm, layout->colours.globals);
    return hs_vm_read(vm, hs_get(vm, globals, layout->paged.small_alignment_shift), 4);
}

static uint64_t forward_by_page(hs_reader *reader, uint64_t offset)
{
    hs_vm *vm = reader->vm;
    const hs_z_layout *layout = reader->heap.z.layout;
    uint64_t slot = granule_slot(vm, reader->heap.z.page_table, offset);
    if (!(slot & PAGE_IS_RELOCATING))
        return offset;
    hs_address page = slot & ~PAGE_IS_RELOCATING;
    hs_address forwarding = page + layout->paged.page_forwarding.at;
    entry_table table = {hs_get(vm, forwarding, layout->paged.entries),
                         hs_get(vm, forwarding, layout->paged.entry_count)};
    uint64_t index = (offset - hs_word(vm, page + layout->paged.page_virtual.at)) >>
                     (paged_alignment_shift(vm, layout, page) & 63);
    return look_up(reader, table, index, offset);
}

bool hs_z_is_relocated(hs_reader *reader, hs_z_generation generation, uint64_t offset)
{
    return granule_slot(reader->vm, reader->heap.z.forwarding_tables[generation], offset);
}

uint64_t hs_z_forward(hs_reader *reader, hs_z_generation generation, uint64_t offset)
{
    hs_vm *vm = reader->vm;
    const hs_z_state *z = &reader->heap.z;
    if (!hs_require(reader, missing_for_forwarding(z), "objects that have moved cannot be found"))
        return HS_UNRESOLVED;
    if (z->kind == HS_Z_PAGED)
        return forward_by_page(reader, offset);
    hs_address forwarding = granule_slot(vm, z->forwarding_tables[generation], offset);
    if (!forwarding)
        return z->forwarding_tables[generation] ? offset : HS_UNRESOLVED;
    /* zAttachedArray.hpp: the member holds only the length. The entries follow the ZForwarding. */
    entry_table table = {forwarding + z->layout->forwarding.size,
                         hs_vm_read(vm, forwarding + z->layout->forwarding.entries.at, 4)};
    uint64_t index = (offset - hs_word(vm, forwarding + z->layout->forwarding.virtual_start.at)) >>
                     (hs_get(vm, forwarding, z->layout->forwarding.alignment_shift) & 63);
    return look_up(reader, table, index, offset);
}

/* The number of the collection during which the page was allocated, or 0 if there is no page. */
static uint64_t page_seqnum(hs_reader *reader, uint64_t offset)
{
    const hs_z_state *z = &reader->heap.z;
    hs_address page = page_at(reader, offset);
    if (!page)
        return 0;
    return z->kind == HS_Z_PAGED ? hs_vm_read(reader->vm, page + HS_Z_PAGED_SEQNUM, 4)
                                 : hs_get(reader->vm, page, z->layout->pages.seqnum);
}

hs_address hs_z_current_address(hs_reader *reader, hs_address object)
{
    uint64_t offset = object & reader->heap.z.offset_mask;
    bool is_young = hs_z_is_relocated(reader, HS_Z_YOUNG, offset);
    uint64_t moved = hs_z_forward(reader, is_young ? HS_Z_YOUNG : HS_Z_OLD, offset);
    if (moved == offset || moved == HS_UNRESOLVED)
        return object;
    /* An emptied page is handed out again while its forwarding table lives on. It is then no older
     * than the page that its former objects went to, and the table says nothing of the new ones. */
    uint64_t seqnum = page_seqnum(reader, offset);
    return seqnum && seqnum >= page_seqnum(reader, moved) ? object : object - offset + moved;
}

/* The end of the page's used part. Where that is not listed and what lies in its place is not
 * within the page, all of the page counts. */
static uint64_t page_top(hs_reader *reader, hs_address page)
{
    hs_vm *vm = reader->vm;
    const hs_z_state *z = &reader->heap.z;
    if (z->kind != HS_Z_PAGED)
        return hs_get(vm, page, z->layout->pages.top);
    hs_address range = page + z->layout->paged.page_virtual.at;
    uint64_t top = hs_word(vm, range + HS_Z_PAGED_TOP), end = hs_word(vm, range + HS_Z_PAGED_END);
    return top >= hs_word(vm, range) && top <= end ? top : UINT64_MAX;
}

bool hs_z_is_allocated(hs_reader *reader, hs_address object)
{
    const hs_z_state *z = &reader->heap.z;
    uint64_t offset = object & z->offset_mask;
    hs_address page = page_at(reader, offset);
    return !z->page_table || (page && offset < page_top(reader, page));
}
