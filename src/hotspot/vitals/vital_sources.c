#include "hotspot/vitals/vital_sources.h"

#include "access/elf/symbol_table.h"
#include "base/text.h"
#include "proc/perf_data.h"

#include <fnmatch.h>

#define STRING_SIZE ((size_t)64 << 10)

static const char *const symbol_names[HS_SYMBOL_COUNT] = {
    [HS_SYMBOL_SAFEPOINT_STATE] = "_ZN20SafepointSynchronize6_stateE",
    [HS_SYMBOL_CREATION_TIME] = "_ZN10Management23_begin_vm_creation_timeE",
    [HS_SYMBOL_VM_EXITED] = "_ZN7VM_Exit10_vm_exitedE",
    [HS_SYMBOL_NEXT_GC_ID] = "_ZN4GCId8_next_idE",
    [HS_SYMBOL_EVENTS] = "_ZN6Events9_messagesE",
    [HS_SYMBOL_USED_WORDS_8] = "_ZN12MetaspaceAux11_used_wordsE",
    [HS_SYMBOL_USED_WORDS_11] = "_ZN14MetaspaceUtils11_used_wordsE",
    [HS_SYMBOL_SPACE_LIST] = "_ZN9Metaspace11_space_listE",
    [HS_SYMBOL_CLASS_SPACE_LIST] = "_ZN9Metaspace17_class_space_listE",
    [HS_SYMBOL_USED_COUNTER] = "_ZN9metaspace15RunningCounters22_used_nonclass_counterE",
    [HS_SYMBOL_CLASS_USED_COUNTER] = "_ZN9metaspace15RunningCounters19_used_class_counterE",
    [HS_SYMBOL_CONTEXT] = "_ZN9metaspace16MetaspaceContext23_nonclass_space_contextE",
    [HS_SYMBOL_CLASS_CONTEXT] = "_ZN9metaspace16MetaspaceContext20_class_space_contextE",
    [HS_SYMBOL_HEAP_ERRORS] = "_ZN10Exceptions37_out_of_memory_error_java_heap_errorsE",
    [HS_SYMBOL_METASPACE_ERRORS] = "_ZN10Exceptions37_out_of_memory_error_metaspace_errorsE",
    [HS_SYMBOL_CLASS_SPACE_ERRORS] =
        "_ZN10Exceptions43_out_of_memory_error_class_metaspace_errorsE",
};

static void keep_counter(void *context, const char *name, hs_cursor value)
{
    hs_vital_sources *sources = context;
    HS_PUSH(&sources->arena, sources->counters, (hs_counter){name, value});
}

/* The memory is there under PerfDisableSharedMem too. A core lacks it if it is a shared file. */
static void read_counters(hs_vital_sources *sources)
{
    hs_vm *vm = sources->reader->vm;
    hs_address start = hs_static(vm, vm->layout.perf_memory.start);
    uint64_t size = hs_static(vm, vm->layout.perf_memory.top) - start;
    void *data =
        start && size <= HS_PERF_DATA_LIMIT ? hs_arena_array(&sources->arena, size, 1) : NULL;
    if (data && hs_target_read(vm->memory.target, start, data, size))
        hs_visit_perf_counters(data, size, keep_counter, sources);
}

hs_vital_sources hs_open_vital_sources(hs_reader *reader)
{
    hs_vital_sources sources = {.reader = reader};
    hs_vm *vm = reader->vm;
    if (vm->vital_symbols) {
        memcpy(sources.symbols, vm->vital_symbols, sizeof sources.symbols);
    } else {
        hs_find_variables(vm->memory.target, "libjvm.so", symbol_names, sources.symbols,
                          HS_SYMBOL_COUNT);
        vm->vital_symbols = hs_arena_copy(&vm->arena, sources.symbols, 1, sizeof sources.symbols);
    }
    read_counters(&sources);
    return sources;
}

int64_t hs_sum_counters(const hs_vital_sources *sources, const char *pattern)
{
    uint64_t sum = 0;
    bool is_found = false;
    HS_EACH (counter, sources->counters)
        if (fnmatch(pattern, counter->name, 0) == 0) {
            hs_cursor value = counter->value;
            sum += hs_cursor_unsigned(&value, 8);
            is_found = true;
        }
    return is_found && sum <= INT64_MAX ? (int64_t)sum : HS_UNKNOWN;
}

const char *hs_counter_text(const hs_vital_sources *sources, const char *name)
{
    HS_EACH (counter, sources->counters)
        if (hs_equal(counter->name, name)) {
            hs_cursor value = counter->value;
            return hs_arena_string(sources->reader->results, hs_cursor_string(&value));
        }
    return NULL;
}

const char *hs_read_c_string(hs_reader *reader, hs_address address)
{
    char text[STRING_SIZE];
    uint64_t faults = reader->vm->memory.faults;
    hs_memory_string(&reader->vm->memory, address, text, sizeof text);
    return reader->vm->memory.faults == faults ? hs_arena_string(reader->results, text) : NULL;
}
