#include "snapshot/core_snapshot.h"

#include "hotspot/stack/java_stack.h"
#include "snapshot/native_run.h"

/* A thread that got a signal in Java code stands in the handler. This finds where it was. */
static void find_interrupted_java(hs_snapshot *snapshot)
{
    HS_AUTO_ARENA hs_arena results = {0};
    hs_native native = {.memory = &snapshot->vm->memory, .results = &results};
    hs_reader *reader = &snapshot->reader;
    hs_snapshot_start_over(snapshot, &results, INT64_MAX);
    hs_walk walk = {.reader = reader};
    HS_EACH (thread, snapshot->threads) {
        hs_os_thread *os = thread->os;
        if (!os || !hs_is_in_motion(reader, thread) ||
            (!hs_end_is_failure(hs_walk_thread(&walk, thread)) && walk.frames.count))
            continue;
        hs_native_position position = {.registers = os->registers};
        if (hs_unwind_native_run(&native, reader, &position, &(hs_native_frames){0}))
            os->interrupted = position.registers;
    }
    hs_native_free(&native);
    reader->results = NULL;
}

hs_error *hs_open_core_snapshot(const char *path, const hs_core_options *options,
                                hs_snapshot *snapshot, hs_core_facts *facts)
{
    HS_TRY(hs_core_open(path, options, &snapshot->target, facts));
    hs_error *error = hs_snapshot_open_vm(snapshot, HS_SOURCE_CORE);
    if (error)
        return hs_core_explain(snapshot->target, error);
    snapshot->instant = 1000 * facts->time;
    find_interrupted_java(snapshot);
    return NULL;
}

hs_error *hs_query_core(hs_snapshot *snapshot, hs_query *query)
{
    hs_start_over_and_read(query, snapshot, INT64_MAX);
    hs_error *error = query->steps->finish(query, snapshot);
    return error ? hs_core_explain(snapshot->target, error) : NULL;
}
