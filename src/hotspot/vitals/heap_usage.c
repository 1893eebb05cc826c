#include "hotspot/vitals/heap_usage.h"

#include "base/sort.h"
#include "hotspot/heap/heap_ranges.h"

#define PARTITION_LIMIT 1024
#define PARTITION_DISTANCE 4096 /* zValue.hpp: ZValueStorage::offset */
#define FREE_LIST_LIMIT 1024

/* Both are 0 where the VM does not tell. */
typedef struct {
    uint64_t used, committed;
} heap_sizes;

typedef heap_sizes heap_measure(hs_reader *reader, hs_address heap);

/* On JDK 8 a huge object's first region covers those that it runs on into. */
static uint64_t size_of_union(hs_ranges ranges)
{
    uint64_t size = 0;
    hs_address reached = 0;
    HS_SORT(ranges, start);
    HS_EACH (range, ranges) {
        if (range->end > reached)
            size += range->end - (range->start > reached ? range->start : reached);
        reached = range->end > reached ? range->end : reached;
    }
    return size;
}

static uint64_t size_of_ranges(hs_reader *reader)
{
    hs_ranges ranges;
    return hs_list_heap_ranges(reader, &ranges) ? size_of_union(ranges) : 0;
}

static uint64_t size_of_virtual_space(hs_vm *vm, hs_address owner, hs_field space)
{
    return space.exists ? hs_get(vm, owner + space.at, vm->layout.space_high) -
                              hs_get(vm, owner + space.at, vm->layout.space_low)
                        : 0;
}

static heap_sizes measure_g1(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->committed;
    hs_address support = hs_get(vm, heap, rows->g1_monitoring);
    uint64_t committed = support ? hs_get(vm, support, rows->g1_eden) +
                                       hs_get(vm, support, rows->g1_survivor) +
                                       hs_get(vm, support, rows->g1_old)
                                 : 0;
    return (heap_sizes){size_of_ranges(reader), committed};
}

static uint64_t size_of_parallel_generation(hs_vm *vm, hs_address heap, hs_field generation,
                                            hs_field space_field)
{
    __auto_type rows = &vm->layout.committed;
    hs_address space = hs_get(vm, hs_static_or_member(vm, heap, generation), space_field);
    return hs_get(vm, space, rows->parallel_high) - hs_get(vm, space, rows->parallel_low);
}

static heap_sizes measure_parallel(hs_reader *reader, hs_address heap)
{
    const hs_layout *layout = reader->layout;
    return (heap_sizes){size_of_ranges(reader),
                        size_of_parallel_generation(reader->vm, heap, layout->parallel.young_gen,
                                                    layout->committed.parallel_young) +
                            size_of_parallel_generation(reader->vm, heap, layout->parallel.old_gen,
                                                        layout->committed.parallel_old)};
}

static heap_sizes measure_generations(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->generations;
    hs_field space = reader->layout->committed.generation;
    return (heap_sizes){size_of_ranges(reader),
                        size_of_virtual_space(vm, hs_get(vm, heap, rows->young_gen), space) +
                            size_of_virtual_space(vm, hs_get(vm, heap, rows->old_gen), space)};
}

/* compactibleFreeListSpace.cpp, free: the old generation has no top, but lists of free chunks. */
static heap_sizes measure_cms(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    __auto_type rows = &layout->cms_free;
    hs_address space = hs_get(vm, hs_get(vm, heap, layout->generations.old_gen), layout->cms.space);
    uint64_t words = hs_get(vm, hs_get(vm, space, rows->dictionary), rows->dictionary_words) +
                     hs_get(vm, space + rows->linear_block.at, rows->linear_words);
    for (uint64_t i = 0; i < rows->list_count && i < FREE_LIST_LIMIT; i++) {
        hs_address list = space + rows->lists.at + i * rows->list_size;
        words += hs_get(vm, list, rows->chunk_words) * hs_get(vm, list, rows->chunk_count);
    }
    heap_sizes sizes = measure_generations(reader, heap);
    sizes.used = rows->missing ? 0 : sizes.used - 8 * words;
    return sizes;
}

static heap_sizes measure_epsilon(hs_reader *reader, hs_address heap)
{
    return (heap_sizes){size_of_ranges(reader),
                        size_of_virtual_space(reader->vm, heap, reader->layout->committed.epsilon)};
}

static heap_sizes measure_shenandoah(hs_reader *reader, hs_address heap)
{
    hs_ranges ranges;
    return (heap_sizes){hs_list_shenandoah_regions(reader, &ranges) ? size_of_union(ranges) : 0,
                        hs_get(reader->vm, heap, reader->layout->committed.shenandoah)};
}

static heap_sizes measure_z(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->heap.z.layout->usage;
    heap_sizes sizes = {0};
    hs_address part = heap + rows->heap.at + rows->page_allocator.at;
    uint64_t count = !rows->missing;
    if (count && rows->partitions.exists) {
        part = hs_word(vm, part + rows->partitions.at);
        count = hs_static(vm, rows->partition_count);
    }
    for (uint64_t i = 0; i < count && i < PARTITION_LIMIT; i++, part += PARTITION_DISTANCE) {
        sizes.used += hs_get(vm, part, rows->used);
        sizes.committed += hs_get(vm, part + rows->physical.at, rows->capacity);
    }
    return sizes;
}

static const struct {
    const char *flag, *name;
    heap_measure *measure;
    bool is_concurrent;
} collectors[] = {
    {"UseG1GC", "G1", measure_g1, false},
    {"UseZGC", "ZGC", measure_z, true},
    {"UseShenandoahGC", "Shenandoah", measure_shenandoah, true},
    {"UseParallelGC", "Parallel", measure_parallel, false},
    {"UseConcMarkSweepGC", "CMS", measure_cms, false},
    {"UseEpsilonGC", "Epsilon", measure_epsilon, false},
    {NULL, "Serial", measure_generations, false}, /* JDK 8 may choose it and set no flag */
};

/* The counters lag behind, so they are the second choice. */
static int64_t or_counters(const hs_vital_sources *sources, uint64_t size, int64_t max,
                           const char *pattern)
{
    return size && size <= (uint64_t)max ? (int64_t)size : hs_sum_counters(sources, pattern);
}

void hs_read_heap_usage(const hs_vital_sources *sources, hs_vitals *vitals)
{
    hs_vm *vm = sources->reader->vm;
    size_t kind = 0;
    while (collectors[kind].flag && !hs_vm_flag(vm, collectors[kind].flag, 1, false))
        kind++;
    vitals->collector = collectors[kind].name;
    vitals->is_concurrent = collectors[kind].is_concurrent;
    uint64_t faults = vm->memory.faults, max = hs_vm_flag(vm, "MaxHeapSize", 8, 0);
    heap_sizes sizes = collectors[kind].measure(sources->reader, hs_static(vm, vm->layout.heap));
    if (vm->memory.faults != faults)
        sizes = (heap_sizes){0};
    hs_usage *heap = &vitals->heap;
    heap->max = max && max <= INT64_MAX ? (int64_t)max : HS_UNKNOWN;
    heap->used = or_counters(sources, sizes.used, heap->max, "sun.gc.generation.?.space.?.used");
    heap->committed =
        or_counters(sources, sizes.committed, heap->max, "sun.gc.generation.?.capacity");
    if (heap->used < 0)
        hs_lose(sources->reader, "how much of the heap is used cannot be read");
}
