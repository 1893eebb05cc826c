/* A dump out of a core file. */
#include "access/core/core_target.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/platform_threads.h"
#include "io/inflate.h"
#include "query/native_run.h"
#include "query/reading.h"

#include <elf.h>

/* A thread that got a signal in Java code stands in the handler. This finds where it was. */
static void find_interrupted_java(hs_reading *reading)
{
    hs_reader *reader = &reading->reader;
    hs_walk walk = {.reader = reader};
    HS_EACH (thread, reading->threads) {
        hs_os_thread *os = thread->os;
        if (!os || !hs_is_in_motion(reader, thread) ||
            (!hs_end_is_failure(hs_walk_thread(&walk, thread)) && walk.frames.count))
            continue;
        hs_native_position position = {.registers = os->registers};
        if (hs_unwind_native_run(&reading->native, reader, &position, &(hs_native_frames){0}))
            os->interrupted = position.registers;
    }
}

static hs_error *read_core(hs_reading *reading, int64_t instant, hs_dump **dump)
{
    HS_TRY(hs_reading_open(reading, HS_SOURCE_CORE));
    hs_reader_begin(&reading->reader, reading->vm, &reading->dump->arena);
    hs_read_thread_list(&reading->reader, &reading->threads);
    find_interrupted_java(reading);
    hs_read_threads(reading, INT64_MAX);
    hs_prepare_heap(reading);
    hs_read_heap(reading);
    return hs_reading_finish(reading, instant, dump);
}

hs_error *hs_core_dump(const char *path, const hs_core_options *options, unsigned flags,
                       hs_dump **dump)
{
    HS_AUTO_READING hs_reading reading = {.flags = flags};
    hs_core_facts facts;
    *dump = NULL;
    HS_TRY(hs_core_open(path, options ? options : &(hs_core_options){0}, &reading.target, &facts));
    hs_error *error = read_core(&reading, 1000 * facts.time, dump);
    if (error)
        return hs_core_explain(reading.target, error);
    (*dump)->pid = facts.pid;
    (*dump)->origin = facts.pid > 0
                          ? hs_arena_format(&(*dump)->arena, "%s: pid %d", path, (int)facts.pid)
                          : hs_arena_string(&(*dump)->arena, path);
    if (facts.is_truncated)
        hs_dump_add_gap(*dump, "what the truncated core lacks may be missing here");
    return NULL;
}

bool hs_is_core_file(const char *path)
{
    HS_AUTO_FD int file = hs_open_regular(path);
    HS_AUTO_INFLATER hs_inflater *inflater = NULL;
    char magic[SELFMAG];
    size_t got = 0;
    return file >= 0 && hs_succeeded(hs_inflater_open(file, path, &inflater)) &&
           hs_succeeded(hs_inflate(inflater, magic, sizeof magic, &got)) && got == sizeof magic &&
           memcmp(magic, ELFMAG, SELFMAG) == 0;
}
