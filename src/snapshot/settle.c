#include "snapshot/settle.h"

#include "base/clock.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/vm/thread_list.h"

#define QUIET_WAIT (100 * HS_MILLISECOND)
#define COLLECTION_WAIT HS_SECOND
#define NUDGE_LIMIT 12
#define LONE_NUDGES 6
#define NUDGE_TIME (20 * HS_MICROSECOND)

static void await_collection(hs_vm *vm, int64_t timeout, hs_freeze *freeze)
{
    hs_address flag = hs_static(vm, vm->layout.heap) + vm->layout.heap_is_gc_active.at;
    uint8_t is_collecting;
    for (int64_t end = hs_now() + timeout;
         hs_target_read(vm->memory.target, flag, &is_collecting, 1) && is_collecting &&
         hs_now() < end;
         hs_sleep(freeze ? 100 * HS_MICROSECOND : HS_MILLISECOND))
        if (freeze)
            hs_freeze_pass_signals(freeze);
}

void hs_await_end_of_collection(hs_vm *vm)
{
    await_collection(vm, QUIET_WAIT, NULL);
}

static bool is_listed(const void *ids, const hs_os_thread *thread)
{
    return hs_map_get(ids, (uint64_t)thread->id);
}

static bool is_unlisted(const void *ids, const hs_os_thread *thread)
{
    return !is_listed(ids, thread);
}

static void list_thread(hs_snapshot *snapshot, hs_map *ids, const hs_java_thread *thread)
{
    if (thread->os)
        hs_map_put(&snapshot->reader.scratch, ids, (uint64_t)thread->os->id, ids);
}

/* Resumes all but the Java threads that are blocked, as they would be without us. */
static bool resume_unblocked(hs_snapshot *snapshot, hs_freeze *freeze)
{
    hs_map blocked = {0};
    HS_EACH (thread, snapshot->threads)
        if (thread->state == snapshot->vm->layout.state_blocked)
            list_thread(snapshot, &blocked, thread);
    return hs_freeze_resume(freeze, is_unlisted, &blocked);
}

/* Stops the threads again, and lists them afresh; only the pages that this takes are read. */
static void look_again(hs_snapshot *snapshot, hs_arena *results, hs_freeze *freeze)
{
    hs_freeze_again(freeze);
    hs_memory_renew(&snapshot->vm->memory);
    hs_snapshot_start_over(snapshot, results, INT64_MAX);
}

/* Lists the threads that are running Java code, and cannot be walked where they are. */
static hs_map find_unsettled(hs_snapshot *snapshot)
{
    hs_map ids = {0};
    hs_walk walk = {.reader = &snapshot->reader};
    HS_EACH (thread, snapshot->threads)
        if (hs_is_in_motion(&snapshot->reader, thread) &&
            hs_end_is_failure(hs_walk_thread(&walk, thread)))
            list_thread(snapshot, &ids, thread);
    return ids;
}

void hs_settle_threads(hs_snapshot *snapshot, hs_arena *results, hs_freeze *freeze,
                       int64_t deadline, int64_t collection_wait)
{
    hs_memory_fetch(&snapshot->vm->memory);
    hs_snapshot_start_over(snapshot, results, INT64_MAX);
    for (int i = 0; i < NUDGE_LIMIT; i++) {
        bool is_collecting = hs_is_collecting(snapshot->vm);
        if (hs_now() >= deadline + (is_collecting ? collection_wait : 0))
            break;
        hs_map ids = is_collecting ? (hs_map){0} : find_unsettled(snapshot);
        if (!is_collecting && !ids.count)
            break;
        /* A thread that does not get on by itself may need a lock that another one holds. */
        bool is_alone = !is_collecting && i < LONE_NUDGES;
        if (!(is_alone ? hs_freeze_resume(freeze, is_listed, &ids)
                       : resume_unblocked(snapshot, freeze)))
            break;
        hs_sleep(NUDGE_TIME << i / 2);
        if (is_collecting) {
            int64_t start = hs_now();
            await_collection(snapshot->vm, COLLECTION_WAIT + collection_wait, freeze);
            snapshot->collecting_time += hs_now() - start;
        }
        look_again(snapshot, results, freeze);
    }
    hs_memory_fetch(&snapshot->vm->memory);
}
