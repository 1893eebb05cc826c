#include "hotspot/vm/reader.h"

#include "base/text.h"
#include "hotspot/code/code_cache.h"
#include "hotspot/heap/objects.h"

#include <stdio.h>

#define SENTENCE_SIZE 256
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

static bool is_noted(const hs_reader *reader, const char *sentence)
{
    HS_EACH (known, reader->losses)
        if (hs_equal(*known, sentence))
            return true;
    return false;
}

void hs_lose(hs_reader *reader, const char *sentence)
{
    if (!is_noted(reader, sentence))
        HS_PUSH(&reader->scratch, reader->losses, sentence);
}

void hs_lose_to_missing_name(hs_reader *reader, const char *name, const char *consequence)
{
    char sentence[SENTENCE_SIZE];
    snprintf(sentence, sizeof sentence, "the JVM's tables lack %s, so %s", name, consequence);
    if (!is_noted(reader, sentence))
        hs_lose(reader, hs_arena_string(&reader->scratch, sentence));
}

void hs_reader_free(hs_reader *reader)
{
    hs_arena_free(&reader->scratch);
}
