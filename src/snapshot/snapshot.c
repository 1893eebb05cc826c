#include "snapshot/snapshot.h"

#include "hotspot/reader_setup.h"
#include "hotspot/threads/platform_threads.h"

hs_error *hs_snapshot_open_vm(hs_snapshot *snapshot, hs_source source)
{
    snapshot->source = source;
    return hs_vm_open(snapshot->target, &snapshot->vm);
}

void hs_snapshot_close(hs_snapshot *snapshot)
{
    hs_error_free(snapshot->denial);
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
    snapshot->is_list_whole = hs_read_thread_list(&snapshot->reader, &snapshot->threads);
}
