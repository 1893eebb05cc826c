#include "hotspot/reader_setup.h"

#include "hotspot/code/code_cache.h"
#include "hotspot/heap/oops.h"

/* For a VM that was told to print stacks of any depth. */
#define DEPTH_CEILING ((size_t)1 << 20)

void hs_reader_begin(hs_reader *reader, hs_vm *vm, hs_arena *results)
{
    hs_arena_reset(&reader->scratch);
    *reader = (hs_reader){
        .vm = vm, .layout = &vm->layout, .results = results, .scratch = reader->scratch};
    reader->deadline = INT64_MAX;
    uint64_t depth = hs_vm_flag(vm, "MaxJavaStackTraceDepth", 4, 0);
    reader->depth_limit = depth > 0 && depth < DEPTH_CEILING ? depth : DEPTH_CEILING;
    reader->has_monitor_table =
        hs_vm_flag(vm, "UseObjectMonitorTable", 1, !vm->layout.monitor_header.exists);
    hs_read_heap_format(reader);
    hs_read_code_cache(reader);
}
