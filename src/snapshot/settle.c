#include "snapshot/settle.h"

#include "base/clock.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/vm/thread_list.h"
#include "proc/resources.h"

#define QUIET_WAIT (100 * HS_MILLISECOND)
#define NUDGE_LIMIT 12
#define LONE_NUDGES 6
#define NUDGE_TIME (20 * HS_MICROSECOND)

/* Gives the time that it waited, or -1 if the collection goes on. */
static int64_t await_collection(hs_vm *vm, int64_t timeout, hs_freeze *freeze)
{
    hs_address flag = hs_static(vm, vm->layout.heap) + vm->layout.heap_is_gc_active.at;
    uint8_t is_collecting;
    for (int64_t start = hs_now(), waited = 0; waited < timeout; waited = hs_now() - start) {
        if (!hs_target_read(vm->memory.target, flag, &is_collecting, 1) || !is_collecting)
            return waited;
        if (freeze)
            hs_freeze_pass_signals(freeze);
        hs_sleep(freeze ? 100 * HS_MICROSECOND : HS_MILLISECOND);
    }
    return -1;
}

void hs_await_end_of_collection(hs_vm *vm)
{
    await_collection(vm, QUIET_WAIT, NULL);
}

static uint64_t count_collections_now(hs_vm *vm)
{
    hs_memory_forget(&vm->memory);
    return hs_collection_count(vm);
}

/* One long collection is waited for, but not one after another. */
bool hs_await_quiet_heap(hs_snapshot *snapshot)
{
    uint64_t count = count_collections_now(snapshot->vm);
    for (int64_t total = 0; total < HS_COLLECTION_WAIT; total += QUIET_WAIT) {
        int64_t waited = await_collection(snapshot->vm, QUIET_WAIT, NULL);
        snapshot->collecting_time += waited < 0 ? QUIET_WAIT : waited;
        if (waited >= 0)
            return true;
        if (count_collections_now(snapshot->vm) != count || hs_stands_still(snapshot->process))
            break;
    }
    return false;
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
    hs_snapshot_list_awake(snapshot, results);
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

/* The JVM would have stood still without us. */
static void leave_out_of_pause(hs_snapshot *snapshot, hs_freeze *freeze, int64_t collecting_time)
{
    snapshot->collecting_time += collecting_time;
    if (freeze->deadline)
        snapshot->vm->memory.pause_end = freeze->deadline += collecting_time;
}

void hs_settle_threads(hs_snapshot *snapshot, hs_arena *results, hs_freeze *freeze,
                       int64_t deadline, int64_t collection_wait)
{
    hs_memory_fetch(&snapshot->vm->memory);
    hs_snapshot_list_awake(snapshot, results);
    for (int i = 0; i < NUDGE_LIMIT && !freeze->is_late; i++) {
        bool is_collecting = hs_is_collecting(snapshot->vm);
        if (is_collecting ? hs_now() >= freeze->began + collection_wait
                          : hs_now() >= hs_within_pause(&snapshot->vm->memory, deadline))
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
            await_collection(snapshot->vm, collection_wait, freeze);
            leave_out_of_pause(snapshot, freeze, hs_now() - start);
        }
        look_again(snapshot, results, freeze);
    }
    hs_memory_fetch(&snapshot->vm->memory);
}
