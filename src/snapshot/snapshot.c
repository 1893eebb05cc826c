#include "snapshot/snapshot.h"

#include "base/clock.h"
#include "hotspot/reader_setup.h"

hs_error *hs_snapshot_open_vm(hs_snapshot *snapshot, hs_source source)
{
    snapshot->source = source;
    return hs_vm_open(snapshot->target, &snapshot->vm);
}

void hs_snapshot_close(hs_snapshot *snapshot)
{
    hs_error_free(snapshot->denial);
    hs_arena_free(&snapshot->read_ahead.arena);
    hs_reader_free(&snapshot->reader);
    hs_vm_close(&snapshot->vm);
    hs_target_close(&snapshot->target);
}

void hs_snapshot_discard(hs_snapshot *snapshot, hs_arena *results)
{
    hs_arena_reset(results);
    hs_reader_begin(&snapshot->reader, snapshot->vm, results);
    snapshot->threads = (hs_java_threads){0};
}

void hs_snapshot_start_over(hs_snapshot *snapshot, hs_arena *results, int64_t deadline)
{
    hs_snapshot_discard(snapshot, results);
    snapshot->reader.deadline = deadline;
    snapshot->is_list_whole = hs_list_around_read_ahead(&snapshot->reader, &snapshot->read_ahead,
                                                        true, &snapshot->threads);
}

void hs_snapshot_list_awake(hs_snapshot *snapshot, hs_arena *results)
{
    hs_snapshot_discard(snapshot, results);
    hs_list_around_read_ahead(&snapshot->reader, &snapshot->read_ahead, false, &snapshot->threads);
}

void hs_count_pause(hs_snapshot *snapshot, int64_t pause)
{
    snapshot->pause = pause > snapshot->pause ? pause : snapshot->pause;
    snapshot->total_pause += pause;
    snapshot->pause_count++;
}

const char *hs_describe_overrun(hs_arena *arena, int64_t pause, hs_pause_limit limit)
{
    if (pause <= limit.duration)
        return NULL;
    return hs_arena_format(arena,
                           "the reading did not fit into a short pause: it held the JVM for %.1f "
                           "ms, where the limit is %g",
                           1000 * hs_seconds(pause), 1000 * hs_seconds(limit.duration));
}
