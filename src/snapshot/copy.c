#include "snapshot/copy.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/platform_threads.h"

#define WALK_TIME (30 * HS_SECOND)

/* A thread that has run since has nearly always changed one of these. */
static uint64_t posture_of(hs_reader *reader, const hs_java_thread *thread)
{
    const hs_layout *layout = reader->layout;
    uint64_t facts[] = {
        thread->object,
        thread->state,
        thread->last_java_sp,
        thread->pending_monitor,
        thread->waiting_monitor,
        hs_get(reader->vm, thread->address + layout->thread_anchor.at, layout->anchor_pc),
        hs_get(reader->vm, thread->address + layout->thread_tlab.at, layout->tlab_top),
    };
    uint64_t hash = thread->address;
    for (size_t i = 0; i < HS_COUNT(facts); i++)
        hash = hs_mix(hash, facts[i]);
    return hash;
}

static uint64_t epoch_of(hs_reader *reader)
{
    return hs_mix(hs_heap_epoch(reader), reader->vm->memory.emptyings);
}

void hs_plan_copy(hs_reading *reading, const hs_process *process, hs_copy_plan *plan)
{
    plan->epoch = epoch_of(&reading->reader);
    /* One that ran during the rehearsal may run again, and come to rest in the same posture. */
    HS_EACH (thread, reading->threads)
        if (thread->os && thread->os->cpu_time == hs_live_thread_time(process, thread->os->id))
            hs_map_put(&plan->arena, &plan->postures, posture_of(&reading->reader, thread), plan);
}

/* One without Java frames may be a compiler, whose task changes unseen. */
static bool has_moved(hs_reader *reader, const hs_copy_plan *plan, const hs_java_thread *thread)
{
    return hs_is_in_motion(reader, thread) || !thread->last_java_sp || thread->virtual_entry ||
           !hs_map_get(&plan->postures, posture_of(reader, thread));
}

bool hs_complete_copy(hs_reading *reading, const hs_copy_plan *plan, int64_t deadline)
{
    hs_reader *reader = &reading->reader;
    if (reading->vm->memory.emptyings || epoch_of(reader) != plan->epoch)
        return false;
    hs_java_threads moved = {0};
    HS_EACH (thread, reading->threads)
        if (has_moved(reader, plan, thread))
            HS_PUSH(&reader->scratch, moved, *thread);
    if (moved.count > reading->threads.count / 2)
        return false;
    reader->deadline = deadline;
    hs_walk_stacks(reader, &moved);
    hs_java_thread *next = moved.items;
    HS_EACH (thread, reading->threads)
        if (next < moved.items + moved.count && next->address == thread->address)
            *thread = *next++;
    return true;
}

bool hs_read_copy(hs_reading *reading)
{
    hs_memory *memory = &reading->vm->memory;
    uint64_t misses = memory->misses;
    memory->is_sealed = true;
    hs_read_threads(reading, hs_now() + WALK_TIME);
    hs_read_heap(reading);
    memory->is_sealed = false;
    return memory->misses == misses;
}
