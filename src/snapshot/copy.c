#include "snapshot/copy.h"

#include "access/live/live_threads.h"
#include "base/clock.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/vm_threads.h"

#define WALK_TIME (30 * HS_SECOND)
#define FEW_THREADS 32

/* A thread that has run since has nearly always changed one of these. */
static uint64_t fingerprint_of(hs_reader *reader, const hs_java_thread *thread)
{
    const hs_layout *layout = reader->layout;
    uint64_t facts[] = {
        thread->object,
        thread->state,
        thread->last_java_sp,
        thread->pending_monitor,
        thread->waiting_monitor,
        hs_get(reader->vm, thread->address + layout->thread_anchor.at, layout->anchor_pc),
        hs_get(reader->vm, thread->address + layout->tlab.in_thread.at, layout->tlab.top),
    };
    uint64_t hash = thread->address;
    for (size_t i = 0; i < HS_COUNT(facts); i++)
        hash = hs_mix(hash, facts[i]);
    return hash;
}

void hs_plan_copy(hs_snapshot *snapshot, hs_copy_plan *plan)
{
    plan->epoch = hs_heap_epoch(&snapshot->reader);
    /* One that ran during the rehearsal may run again, and come to rest with the same fingerprint.
     */
    HS_EACH (thread, snapshot->threads)
        if (thread->os && !thread->is_read_ahead &&
            (thread->os->is_spared || !hs_has_run_since_listing(snapshot->process, thread->os)))
            hs_map_put(&plan->arena, &plan->fingerprints, fingerprint_of(&snapshot->reader, thread),
                       plan);
}

/* One without Java frames may be a compiler, whose task changes unseen. */
static bool has_moved(hs_reader *reader, const hs_copy_plan *plan, const hs_java_thread *thread)
{
    return hs_is_in_motion(reader, thread) || !thread->last_java_sp || thread->virtual_entry ||
           !hs_map_get(&plan->fingerprints, fingerprint_of(reader, thread));
}

bool hs_complete_copy(hs_snapshot *snapshot, hs_query *query, const hs_copy_plan *plan,
                      int64_t deadline)
{
    hs_reader *reader = &snapshot->reader;
    if (snapshot->vm->memory.emptyings != plan->emptyings || hs_heap_epoch(reader) != plan->epoch)
        return false;
    hs_java_threads moved = {.items = snapshot->threads.items};
    HS_EACH (thread, snapshot->threads) {
        if (!has_moved(reader, plan, thread))
            continue;
        hs_java_thread displaced = moved.items[moved.count];
        moved.items[moved.count++] = *thread;
        *thread = displaced;
    }
    if (!snapshot->reads_late && moved.count > snapshot->threads.count / 2 &&
        moved.count > FEW_THREADS)
        return false;
    reader->deadline = deadline;
    hs_query_rehearse(query, snapshot, moved);
    return true;
}

bool hs_can_read_late(const hs_snapshot *snapshot)
{
    const hs_os_thread *vm_thread = hs_find_vm_thread(snapshot->target);
    return vm_thread && vm_thread->is_spared && !hs_moves_objects_concurrently(&snapshot->reader);
}

/* Without the VM thread, nothing is moved, unloaded or swept from the code cache. */
static bool may_have_had_safepoint(const hs_snapshot *snapshot)
{
    const hs_os_thread *vm_thread = hs_find_vm_thread(snapshot->target);
    return !vm_thread || hs_has_run_since_listing(snapshot->process, vm_thread);
}

bool hs_read_copy(hs_snapshot *snapshot, hs_query *query)
{
    hs_memory *memory = &snapshot->vm->memory;
    uint64_t misses = memory->misses;
    memory->is_sealed = true;
    memory->allows_late_reads = snapshot->reads_late;
    hs_start_over_and_read(query, snapshot, hs_now() + WALK_TIME);
    memory->is_sealed = memory->allows_late_reads = false;
    return memory->misses == misses && (!snapshot->reads_late || !may_have_had_safepoint(snapshot));
}
