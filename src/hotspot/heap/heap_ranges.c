#include "hotspot/heap/heap_ranges.h"

#include "base/sort.h"
#include "hotspot/heap/zgc_pages.h"

#define TLAB_SIZE_LIMIT ((uint64_t)INT32_MAX)
#define REGION_LIMIT ((uint64_t)1 << 20)
#define FIRST_RELEASE_WITH_SHENANDOAH_TOPS 14

/* globals.hpp: the range of ObjectAlignmentInBytes. */
enum { LEAST_ALIGNMENT = 8, GREATEST_ALIGNMENT = 256 };

/* Where the spaces of one collector keep their bounds, and the list that they are added to. */
typedef struct {
    hs_reader *reader;
    hs_field bottom, top;
    hs_ranges *ranges;
} space_list;

static bool require_for_parsing(hs_reader *reader, const char *missing)
{
    return hs_require(reader, missing, "the heap cannot be searched object by object");
}

/* The new range, or NULL if the space is empty. */
static hs_range *add_space(const space_list *list, hs_address space)
{
    hs_vm *vm = list->reader->vm;
    if (!space)
        return NULL;
    hs_range range = {.start = hs_get(vm, space, list->bottom),
                      .end = hs_get(vm, space, list->top)};
    if (!range.start || range.start >= range.end ||
        !HS_PUSH(&list->reader->scratch, *list->ranges, range))
        return NULL;
    return &list->ranges->items[list->ranges->count - 1];
}

static void add_old_space(const space_list *list, hs_address space)
{
    hs_range *range = add_space(list, space);
    if (range)
        range->is_old = true;
}

/* heapRegionType.hpp: a free region has the type 0. Of the others, all that are not young count
 * as old here, the humongous ones too. */
static bool is_old_region(hs_vm *vm, hs_address region)
{
    uint64_t type = hs_get(vm, region, vm->layout.g1.region_type);
    return type && !(type & vm->layout.g1.young_mask);
}

static void list_g1_regions(hs_reader *reader, hs_address heap, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    __auto_type g1 = &reader->layout->g1;
    if (!require_for_parsing(reader, g1->missing))
        return;
    hs_address manager = heap + g1->region_manager.at;
    if (vm->unlisted.region_manager_is_pointer)
        manager = hs_word(vm, manager);
    hs_address table = manager + g1->region_table.at, regions = hs_get(vm, table, g1->table_base);
    uint64_t count = hs_get(vm, table, g1->table_length);
    count = count < REGION_LIMIT ? count : REGION_LIMIT;
    for (uint64_t i = 0; i < count; i++)
        if (hs_word(vm, regions + 8 * i))
            hs_memory_want(&vm->memory, hs_word(vm, regions + 8 * i), g1->region_top.at + 8);
    hs_memory_fetch(&vm->memory);
    space_list list = {reader, g1->region_bottom, g1->region_top, ranges};
    for (uint64_t i = 0; i < count; i++) {
        hs_address region = hs_word(vm, regions + 8 * i);
        hs_range *range = add_space(&list, region);
        if (!range)
            continue;
        range->is_old = is_old_region(vm, region);
        range->g1_region = region;
    }
}

static void list_parallel_spaces(hs_reader *reader, hs_address heap, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    __auto_type parallel = &reader->layout->parallel;
    if (!require_for_parsing(reader, parallel->missing))
        return;
    space_list list = {reader, parallel->space_bottom, parallel->space_top, ranges};
    hs_address young = hs_static_or_member(vm, heap, parallel->young_gen),
               old = hs_static_or_member(vm, heap, parallel->old_gen);
    add_space(&list, hs_get(vm, young, parallel->eden_space));
    add_space(&list, hs_get(vm, young, parallel->from_space));
    add_space(&list, hs_get(vm, young, parallel->to_space));
    add_old_space(&list, hs_get(vm, old, parallel->object_space));
}

/* Serial and CMS, which differ only in the old generation. */
static void list_generations(space_list *list, hs_address heap)
{
    hs_vm *vm = list->reader->vm;
    const hs_layout *layout = &vm->layout;
    bool is_cms = hs_vm_flag(vm, "UseConcMarkSweepGC", 1, false);
    if (!require_for_parsing(list->reader, layout->generations.missing) ||
        !require_for_parsing(list->reader, is_cms ? layout->cms.missing : layout->serial.missing))
        return;
    hs_address young = hs_get(vm, heap, layout->generations.young_gen);
    hs_address old = hs_get(vm, heap, layout->generations.old_gen);
    add_space(list, hs_get(vm, young, layout->generations.eden_space));
    add_space(list, hs_get(vm, young, layout->generations.from_space));
    if (!is_cms) {
        add_old_space(list, hs_get(vm, old, layout->serial.tenured_space));
        return;
    }
    /* This space has no top: objects and free chunks fill it to its end. */
    list->top = layout->cms.space_end;
    hs_range *range = add_space(list, hs_get(vm, old, layout->cms.space));
    if (range)
        range->has_free_chunks = true;
}

static void list_contiguous_spaces(hs_reader *reader, hs_address heap, hs_ranges *ranges)
{
    const hs_layout *layout = reader->layout;
    if (!require_for_parsing(reader, layout->contiguous_space.missing))
        return;
    space_list list = {reader, layout->contiguous_space.bottom, layout->contiguous_space.top,
                       ranges};
    if (!hs_vm_flag(reader->vm, "UseEpsilonGC", 1, false))
        list_generations(&list, heap);
    else if (require_for_parsing(reader, layout->epsilon.missing))
        add_space(&list, hs_get(reader->vm, heap, layout->epsilon.space));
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
        list_g1_regions(reader, heap, ranges);
    else if (hs_vm_flag(vm, "UseParallelGC", 1, false))
        list_parallel_spaces(reader, heap, ranges);
    else
        list_contiguous_spaces(reader, heap, ranges);
    return ranges->count > 0;
}

/* The regions are of one size, and lie in the order of their table. */
static bool is_below_shenandoah_top(hs_reader *reader, hs_address object)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->shenandoah;
    if (rows->missing && vm->release < FIRST_RELEASE_WITH_SHENANDOAH_TOPS)
        return true;
    if (!hs_require(reader, rows->missing, "dead objects cannot be told from live ones"))
        return true;
    hs_address heap = hs_static(vm, reader->layout->heap),
               regions = hs_get(vm, heap, rows->regions);
    uint64_t index = (object - hs_get(vm, hs_word(vm, regions), rows->region_bottom)) >>
                     (hs_static(vm, rows->region_size_shift) & 63);
    return index < hs_get(vm, heap, rows->num_regions) &&
           object < hs_get(vm, hs_word(vm, regions + 8 * index), rows->region_top);
}

bool hs_list_shenandoah_regions(hs_reader *reader, hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->shenandoah;
    space_list list = {reader, rows->region_bottom, rows->region_top, ranges};
    hs_address heap = hs_static(vm, reader->layout->heap),
               regions = hs_get(vm, heap, rows->regions);
    uint64_t count = rows->missing ? 0 : hs_get(vm, heap, rows->num_regions);
    *ranges = (hs_ranges){0};
    for (uint64_t i = 0; i < count && i < REGION_LIMIT; i++)
        add_space(&list, hs_word(vm, regions + 8 * i));
    return ranges->count > 0;
}

bool hs_is_allocated(hs_reader *reader, hs_address object)
{
    if (reader->heap.z.kind != HS_Z_NONE)
        return hs_z_is_allocated(reader, object);
    return !reader->heap.is_shenandoah || is_below_shenandoah_top(reader, object);
}

uint64_t hs_object_alignment(hs_vm *vm)
{
    uint64_t alignment = hs_vm_flag(vm, "ObjectAlignmentInBytes", 4, LEAST_ALIGNMENT);
    bool is_valid = alignment >= LEAST_ALIGNMENT && alignment <= GREATEST_ALIGNMENT &&
                    !(alignment & (alignment - 1));
    return is_valid ? alignment : LEAST_ALIGNMENT;
}

/* threadLocalAllocBuffer.cpp, end_reserve: beyond its end, a TLAB has room for the header of the
 * array that will fill it, or for prefetching if that takes more. The tables give both in words:
 * the first from JDK 24 on, the second up to 26. */
static uint64_t tlab_end_reserve(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    __auto_type tlab = &reader->layout->tlab;
    uint64_t prefetch = 8 * hs_static(vm, tlab->prefetch_reserve);
    uint64_t filler = tlab->alignment_reserve.exists ? 8 * hs_static(vm, tlab->alignment_reserve)
                                                     : reader->heap.length_offset + sizeof(int32_t);
    uint64_t alignment = hs_object_alignment(vm);
    return ((prefetch > filler ? prefetch : filler) + alignment - 1) & ~(alignment - 1);
}

void hs_list_tlabs(hs_reader *reader, const hs_java_threads *threads, bool is_whole,
                   hs_ranges *ranges)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->tlab;
    if (!hs_vm_flag(vm, "UseTLAB", 1, true)) /* older VMs then leave their fields uninitialized */
        return;
    if (!hs_require(reader, rows->missing, "unused parts of the heap cannot be told from objects"))
        return;
    hs_field from = is_whole ? rows->start : rows->top;
    uint64_t reserve = tlab_end_reserve(reader);
    HS_EACH (thread, *threads) {
        hs_address tlab = thread->address + rows->in_thread.at;
        hs_address end = hs_get(vm, tlab, rows->end),
                   limit = hs_get(vm, tlab, vm->unlisted.tlab_allocation_end);
        /* Skipping too little only makes the scan search for the next object; too much would hide
         * objects. */
        hs_range range = {.start = hs_get(vm, tlab, from),
                          .end = (limit - end <= TLAB_SIZE_LIMIT ? limit : end) + reserve};
        if (range.start && range.start < range.end)
            HS_PUSH(&reader->scratch, *ranges, range);
    }
}

/* A huge object runs on into the next regions, as far as they touch. */
static hs_address end_of_run(const hs_ranges *ranges, const hs_range *range)
{
    while (range + 1 < ranges->items + ranges->count && range[1].start <= range->end)
        range++;
    return range->end;
}

void hs_visit_pieces(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped,
                     hs_piece_visitor *visit, void *context)
{
    if (!HS_PUSH(&reader->scratch, *skipped, (hs_range){.start = UINT64_MAX, .end = UINT64_MAX}))
        return;
    HS_SORT(*ranges, start);
    HS_SORT(*skipped, start);
    const hs_range *gap = skipped->items;
    hs_address at = 0, run_end = 0;
    HS_EACH (range, *ranges) {
        run_end = range->start < run_end ? run_end : end_of_run(ranges, range);
        for (at = at > range->start ? at : range->start; at < range->end;) {
            while (gap->end <= at)
                gap++;
            if (gap->start <= at) {
                at = gap->end;
                continue;
            }
            hs_range piece = *range;
            piece.start = at;
            piece.end = gap->start < range->end ? gap->start : range->end;
            if (!(at = visit(context, piece, gap->start < run_end ? gap->start : run_end)))
                return;
        }
    }
}
