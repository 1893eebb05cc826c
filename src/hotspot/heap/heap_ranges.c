#include "hotspot/heap/heap_ranges.h"

#include "hotspot/heap/zgc.h"

#define TLAB_SIZE_LIMIT ((uint64_t)INT32_MAX)
#define REGION_LIMIT ((uint64_t)1 << 20)

static void add_space(hs_reader *reader, hs_address space, hs_field bottom, hs_field top,
                      hs_ranges *ranges)
{
    hs_range range = {.start = space ? hs_get(reader->vm, space, bottom) : 0,
                      .end = space ? hs_get(reader->vm, space, top) : 0};
    if (range.start && range.start < range.end)
        HS_PUSH(&reader->scratch, *ranges, range);
}

static void mark_as_old(hs_ranges *ranges, size_t first)
{
    for (size_t i = first; i < ranges->count; i++)
        ranges->items[i].is_old = true;
}

static void list_regions(hs_reader *reader, hs_address heap, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_field bottom =
        hs_tables_field(&vm->tables, "G1HeapRegion::_bottom|HeapRegion::_bottom|Space::_bottom");
    hs_field top =
        hs_tables_field(&vm->tables, "G1HeapRegion::_top|HeapRegion::_top|G1ContiguousSpace::_top|"
                                     "G1OffsetTableContigSpace::_top");
    hs_address manager = hs_member(vm, heap, "G1CollectedHeap::_hrm");
    hs_address table =
        hs_member(vm, vm->unlisted.region_manager_is_pointer ? hs_word(vm, manager) : manager,
                  "G1HeapRegionManager::_regions|HeapRegionManager::_regions");
    hs_address items = hs_get_named(vm, table, "G1HeapRegionTable::_base");
    uint64_t count = hs_get_named(vm, table, "G1HeapRegionTable::_length");
    count = count < REGION_LIMIT ? count : REGION_LIMIT;
    uint64_t young = (uint64_t)hs_tables_constant(
        &vm->tables, "G1HeapRegionType::YoungMask|HeapRegionType::YoungMask", 2);
    for (uint64_t i = 0; i < count; i++)
        if (hs_word(vm, items + 8 * i))
            hs_memory_want(&vm->memory, hs_word(vm, items + 8 * i), top.at + 8);
    hs_memory_fetch(&vm->memory);
    for (uint64_t i = 0; i < count; i++) {
        size_t index = ranges->count;
        add_space(reader, hs_word(vm, items + 8 * i), bottom, top, ranges);
        uint64_t type = index < ranges->count
                            ? hs_get(vm, hs_word(vm, items + 8 * i), vm->unlisted.region_type)
                            : 0;
        if (type && !(type & young))
            mark_as_old(ranges, index);
    }
}

static void list_parallel_spaces(hs_reader *reader, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_field bottom = hs_tables_field(&vm->tables, "MutableSpace::_bottom|ImmutableSpace::_bottom");
    hs_field top = hs_tables_field(&vm->tables, "MutableSpace::_top");
    hs_address young = hs_get_named(vm, 0, "ParallelScavengeHeap::_young_gen");
    hs_address old = hs_get_named(vm, 0, "ParallelScavengeHeap::_old_gen");
    add_space(reader, hs_get_named(vm, young, "PSYoungGen::_eden_space"), bottom, top, ranges);
    add_space(reader, hs_get_named(vm, young, "PSYoungGen::_from_space"), bottom, top, ranges);
    add_space(reader, hs_get_named(vm, young, "PSYoungGen::_to_space"), bottom, top, ranges);
    size_t index = ranges->count;
    add_space(reader, hs_get_named(vm, old, "PSOldGen::_object_space"), bottom, top, ranges);
    mark_as_old(ranges, index);
}

/* Serial, CMS and Epsilon. */
static void list_contiguous_spaces(hs_reader *reader, hs_address heap, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_field bottom = hs_tables_field(&vm->tables, "ContiguousSpace::_bottom|Space::_bottom");
    hs_field top = hs_tables_field(&vm->tables, "ContiguousSpace::_top");
    if (hs_vm_flag(vm, "UseEpsilonGC", 1, false)) {
        add_space(reader, hs_get_named(vm, heap, "EpsilonHeap::_space"), bottom, top, ranges);
        return;
    }
    hs_address young = hs_get_named(
        vm, heap, "SerialHeap::_young_gen|GenCollectedHeap::_young_gen|GenCollectedHeap::_gens");
    hs_address old =
        hs_has_field(vm, "GenCollectedHeap::_gens")
            ? hs_get_named(vm, heap + 8, "GenCollectedHeap::_gens")
            : hs_get_named(vm, heap, "SerialHeap::_old_gen|GenCollectedHeap::_old_gen");
    add_space(reader, hs_get_named(vm, young, "DefNewGeneration::_eden_space"), bottom, top,
              ranges);
    add_space(reader, hs_get_named(vm, young, "DefNewGeneration::_from_space"), bottom, top,
              ranges);
    size_t index = ranges->count;
    if (!hs_vm_flag(vm, "UseConcMarkSweepGC", 1, false)) {
        add_space(
            reader,
            hs_get_named(vm, old,
                         "TenuredGeneration::_the_space|OneContigSpaceCardGeneration::_the_space"),
            bottom, top, ranges);
        mark_as_old(ranges, index);
        return;
    }
    add_space(reader, hs_get_named(vm, old, "ConcurrentMarkSweepGeneration::_cmsSpace"), bottom,
              hs_tables_field(&vm->tables, "Space::_end"), ranges);
    if (index < ranges->count)
        ranges->items[index].has_free_chunks = true;
}

bool hs_list_heap_ranges(hs_reader *reader, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_address heap = hs_static(vm, reader->layout->heap);
    *ranges = (hs_ranges){0};
    /* These two leave dead copies and gaps between objects. */
    if (reader->heap.is_shenandoah || reader->heap.z.kind != HS_Z_NONE)
        return false;
    if (hs_vm_flag(vm, "UseG1GC", 1, false))
        list_regions(reader, heap, ranges);
    else if (hs_vm_flag(vm, "UseParallelGC", 1, false))
        list_parallel_spaces(reader, ranges);
    else
        list_contiguous_spaces(reader, heap, ranges);
    return ranges->count > 0;
}

bool hs_is_allocated(hs_reader *reader, hs_address object)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (reader->heap.z.kind != HS_Z_NONE)
        return hs_z_is_allocated(reader, object);
    if (!reader->heap.is_shenandoah || !layout->shenandoah_region_top.exists ||
        !layout->shenandoah_region_shift.exists)
        return true;
    hs_address heap = hs_static(vm, layout->heap),
               regions = hs_get(vm, heap, layout->shenandoah_regions);
    uint64_t index =
        (object - hs_get(vm, hs_word(vm, regions), layout->shenandoah_region_bottom)) >>
        (hs_static(vm, layout->shenandoah_region_shift) & 63);
    return index < hs_get(vm, heap, layout->shenandoah_region_count) &&
           object < hs_get(vm, hs_word(vm, regions + 8 * index), layout->shenandoah_region_top);
}

uint64_t hs_object_alignment(hs_vm *vm)
{
    uint64_t alignment = hs_vm_flag(vm, "ObjectAlignmentInBytes", 4, 8);
    return alignment > 8 && alignment <= 256 && !(alignment & (alignment - 1)) ? alignment : 8;
}

/* Beyond its end, a buffer has room for a filler's header; up to JDK 26 also for prefetching. */
static uint64_t buffer_reserve(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    uint64_t prefetch = 8 * hs_get_named(vm, 0,
                                         "ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch|"
                                         "Abstract_VM_Version::_reserve_for_allocation_prefetch");
    uint64_t filler = hs_has_field(vm, "CollectedHeap::_lab_alignment_reserve")
                          ? 8 * hs_get_named(vm, 0, "CollectedHeap::_lab_alignment_reserve")
                          : reader->heap.length_offset + 4;
    uint64_t alignment = hs_object_alignment(vm);
    return ((prefetch > filler ? prefetch : filler) + alignment - 1) & ~(alignment - 1);
}

void hs_list_allocation_buffers(hs_reader *reader, const hs_java_threads *threads, bool is_whole,
                                hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    hs_field from = is_whole ? vm->layout.tlab_start : vm->layout.tlab_top;
    uint64_t reserve = buffer_reserve(reader);
    if (!hs_vm_flag(vm, "UseTLAB", 1, true)) /* older VMs then leave their fields uninitialized */
        return;
    HS_EACH (thread, *threads) {
        hs_address buffer = thread->address + reader->layout->thread_tlab.at;
        hs_address end = hs_get(vm, buffer, vm->layout.tlab_end),
                   limit = hs_get(vm, buffer, vm->unlisted.tlab_limit);
        /* Skipping too little only costs the scan its footing; too much would hide objects. */
        hs_range range = {.start = hs_get(vm, buffer, from),
                          .end = (limit - end <= TLAB_SIZE_LIMIT ? limit : end) + reserve};
        if (range.start && range.start < range.end)
            HS_PUSH(&reader->scratch, *ranges, range);
    }
}
