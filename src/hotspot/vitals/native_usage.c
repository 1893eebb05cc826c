#include "hotspot/vitals/native_usage.h"

#include "model/report_parts.h"

#define SIZE_LIMIT (UINT64_C(1) << 48) /* a flag above it stands for no limit */

/* metaspaceContext.hpp and virtualSpaceList.hpp, from JDK 16 on. The context has the count of used
 * words from 24 on. metaspace.cpp has the older list. */
enum { CONTEXT_LIST = 8, CONTEXT_USED = 24, LIST_COMMITTED = 48, OLD_LIST_COMMITTED = 32 };

/* heap.hpp: what follows CodeHeap::_log2_segment_size. Updates of JDK 11 put a pointer before the
 * count of free segments. */
enum { NEXT_SEGMENT = 8, FREE_LIST = 16, FREE_SEGMENTS = 24 };

typedef struct {
    uint64_t used, committed;
} word_counts;

static word_counts read_space(const hs_vital_sources *sources, bool is_class_space)
{
    hs_vm *vm = sources->reader->vm;
    const hs_address *symbols = sources->symbols;
    hs_address context = symbols[is_class_space ? HS_SYMBOL_CLASS_CONTEXT : HS_SYMBOL_CONTEXT],
               list = symbols[is_class_space ? HS_SYMBOL_CLASS_SPACE_LIST : HS_SYMBOL_SPACE_LIST],
               used =
                   symbols[is_class_space ? HS_SYMBOL_CLASS_USED_COUNTER : HS_SYMBOL_USED_COUNTER];
    if (context && (context = hs_word(vm, context)))
        return (word_counts){hs_word(vm, used ? used : context + CONTEXT_USED),
                             hs_word(vm, hs_word(vm, context + CONTEXT_LIST) + LIST_COMMITTED)};
    /* An array, with the class space first. */
    used = symbols[HS_SYMBOL_USED_WORDS_8] | symbols[HS_SYMBOL_USED_WORDS_11];
    if (used && list && (list = hs_word(vm, list)))
        return (word_counts){hs_word(vm, used + (is_class_space ? 0 : 8)),
                             hs_word(vm, list + OLD_LIST_COMMITTED)};
    return (word_counts){0};
}

/* Memory is committed in whole pages. */
static bool is_plausible(word_counts words)
{
    return words.used <= words.committed && words.committed < SIZE_LIMIT &&
           8 * words.committed % HS_PAGE_SIZE == 0;
}

static int64_t limit_of(hs_vm *vm, const char *flag)
{
    uint64_t size = hs_vm_flag(vm, flag, 8, SIZE_LIMIT);
    return size < SIZE_LIMIT ? (int64_t)size : HS_UNKNOWN;
}

/* Newer VMs leave them 0 until the first collection. */
static void take_counters(const hs_vital_sources *sources, const char *used, const char *capacity,
                          hs_usage *usage)
{
    if (hs_sum_counters(sources, used) <= 0)
        return;
    usage->used = hs_sum_counters(sources, used);
    usage->committed = hs_sum_counters(sources, capacity);
}

bool hs_read_metaspace_usage(const hs_vital_sources *sources, hs_vitals *vitals)
{
    hs_vm *vm = sources->reader->vm;
    hs_usage *all = &vitals->metaspace, *classes = &vitals->class_space;
    all->max = limit_of(vm, "MaxMetaspaceSize");
    if (sources->reader->heap.compressed_classes)
        classes->max = limit_of(vm, "CompressedClassSpaceSize");
    uint64_t faults = vm->memory.faults;
    word_counts others = read_space(sources, false), of_classes = read_space(sources, true);
    if (vm->memory.faults != faults || !others.committed || !is_plausible(others) ||
        !is_plausible(of_classes)) {
        take_counters(sources, "sun.gc.metaspace.used", "sun.gc.metaspace.capacity", all);
        take_counters(sources, "sun.gc.compressedclassspace.used",
                      "sun.gc.compressedclassspace.capacity", classes);
        return false;
    }
    all->used = (int64_t)(8 * (others.used + of_classes.used));
    all->committed = (int64_t)(8 * (others.committed + of_classes.committed));
    if (classes->max >= 0) {
        classes->used = (int64_t)(8 * of_classes.used);
        classes->committed = (int64_t)(8 * of_classes.committed);
    }
    return true;
}

/* More than is committed, if the layout is not as expected. */
static uint64_t used_in_code_heap(hs_vm *vm, const hs_code_heap *heap)
{
    hs_address fields = heap->address + vm->layout.code_heap_log2_segment_size.at;
    uint64_t next = hs_word(vm, fields + NEXT_SEGMENT), free = 0;
    if (hs_word(vm, fields + FREE_LIST)) {
        free = hs_word(vm, fields + FREE_SEGMENTS);
        free = free && free <= next ? free : hs_word(vm, fields + FREE_SEGMENTS + 8);
    }
    return free <= next && next < SIZE_LIMIT ? (next - free) << heap->shift : SIZE_LIMIT;
}

hs_usage hs_read_code_cache_usage(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    uint64_t faults = vm->memory.faults, used = 0, committed = 0;
    for (size_t i = 0; i < reader->code_heap_count; i++) {
        used += used_in_code_heap(vm, &reader->code_heaps[i]);
        committed += reader->code_heaps[i].high - reader->code_heaps[i].low;
    }
    hs_usage usage = HS_UNKNOWN_USAGE;
    usage.max = limit_of(vm, "ReservedCodeCacheSize");
    if (vm->memory.faults == faults && used && used <= committed && committed < SIZE_LIMIT)
        return (hs_usage){(int64_t)used, (int64_t)committed, usage.max};
    hs_lose(reader, "how much of the code cache is used cannot be read");
    return usage;
}
