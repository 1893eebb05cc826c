#include "snapshot/read_ahead.h"

#include "base/text.h"
#include "hotspot/heap/monitors.h"
#include "hotspot/heap/oops.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/threads/vm_threads.h"

#define BATCH_SIZE 64
#define CACHE_PAGES 512 /* to use the same few pages over and over spares their faults */
#define USUAL_STACK_SIZE 2048

typedef struct hs_early_thread {
    hs_java_thread thread;
    size_t os_index;
    int64_t runs;    /* of that thread, which may be read ahead again after it has run */
    hs_address next; /* in the VM's list, where that is linked */
    hs_address status_slot;
    uint32_t status;
} early_thread;

static const early_thread *find(const hs_read_ahead *ahead, const hs_target *target,
                                hs_address address)
{
    const early_thread *early = hs_map_get(&ahead->by_address, address);
    const hs_os_thread *os = early ? &target->threads.items[early->os_index] : NULL;
    return os && os->is_read_ahead && os->runs == early->runs ? early : NULL;
}

/* ZGC and Shenandoah move objects outside pauses too. But they begin that at a safepoint, and their
 * workers do not rest until it is done. */
static bool may_collector_be_moving(const hs_reader *reader)
{
    static const char *const workers[] = {"ZWorker", "XWorker", "Shenandoah GC T"};
    bool has_worker = false, has_vm_thread = false;
    if (!hs_moves_objects_concurrently(reader))
        return false;
    HS_EACH (os, reader->vm->memory.target->threads) {
        bool is_worker = false, is_vm_thread = hs_equal(os->name, HS_VM_THREAD_NAME);
        for (size_t i = 0; i < HS_COUNT(workers); i++)
            is_worker |= hs_after(os->name, workers[i]) != NULL;
        if ((is_worker || is_vm_thread || strstr(os->name, "Driver") == os->name + 1) &&
            !os->is_spared)
            return true;
        has_worker |= is_worker;
        has_vm_thread |= is_vm_thread;
    }
    return !has_worker || !has_vm_thread;
}

/* That a frame waits for a lock may have been concluded from the lock, while others changed it. */
static bool has_sure_locks(hs_reader *reader, const hs_java_thread *thread, const hs_thread *model)
{
    HS_EACH (frame, model->frames)
        for (size_t i = 0; i < frame->lock_count; i++) {
            hs_lock lock = hs_locks_of(frame)[i];
            if ((lock.role == HS_LOCK_ENTERING || lock.role == HS_LOCK_RELOCKING) &&
                lock.object.address != hs_monitor_object(reader, thread->pending_monitor) &&
                lock.object.address != thread->waited_on)
                return false;
        }
    return !model->mounted || has_sure_locks(reader, thread, model->mounted);
}

static void keep(hs_reader *reader, const hs_java_thread *thread, hs_read_ahead *ahead)
{
    hs_vm *vm = reader->vm;
    if (!thread->os->is_spared || hs_end_is_failure(hs_thread_worst_end(thread->model)) ||
        !has_sure_locks(reader, thread, thread->model))
        return;
    early_thread *early = HS_NEW(&ahead->arena, early_thread);
    if (!early)
        return;
    *early = (early_thread){*thread, (size_t)(thread->os - vm->memory.target->threads.items),
                            thread->os->runs,
                            .next = hs_get(vm, thread->address, vm->layout.thread_next)};
    early->thread.is_read_ahead = true;
    memset(&early->thread.native_callers, 0, sizeof early->thread.native_callers);
    if (thread->waiting_monitor) {
        early->status_slot = hs_thread_status_slot(reader, thread->object);
        early->status = (uint32_t)hs_vm_read(vm, early->status_slot, sizeof early->status);
        if (!HS_PUSH(&ahead->arena, ahead->waiters, early))
            return;
    }
    thread->os->is_read_ahead =
        hs_map_put(&ahead->arena, &ahead->by_address, thread->address, early);
}

static hs_java_threads fetch_sleepers(hs_reader *reader, const hs_address *addresses, size_t count,
                                      const hs_map *os_threads, hs_java_thread *room)
{
    hs_memory *memory = &reader->vm->memory;
    hs_java_threads sleepers = {.items = room};
    if (memory->pages.count > CACHE_PAGES)
        hs_memory_empty(memory);
    for (size_t i = 0; i < count; i++)
        hs_memory_want(memory, addresses[i] + reader->layout->thread_osthread.at,
                       reader->layout->thread_state.at > reader->layout->thread_osthread.at
                           ? reader->layout->thread_state.at - reader->layout->thread_osthread.at
                           : sizeof(hs_address));
    hs_memory_fetch(memory);
    for (size_t i = 0; i < count; i++) {
        hs_java_thread thread = hs_read_java_thread(reader, addresses[i], os_threads);
        if (!thread.os || !thread.os->is_spared || hs_is_in_motion(reader, &thread))
            continue;
        room[sleepers.count++] = thread;
        if (thread.last_java_sp)
            hs_memory_want(memory, thread.last_java_sp, USUAL_STACK_SIZE);
    }
    hs_memory_fetch(memory);
    return sleepers;
}

typedef struct {
    const hs_read_ahead *ahead;
    const hs_target *target;
} listing;

/* A new thread is put at the head, so nothing comes between two that both stay. */
static hs_address known_link(const void *context, hs_address thread)
{
    const listing *work = context;
    const early_thread *early = find(work->ahead, work->target, thread);
    return early && find(work->ahead, work->target, early->next) ? early->next : 0;
}

static void list_unread(hs_reader *reader, const hs_read_ahead *ahead, hs_addresses *addresses)
{
    const hs_target *target = reader->vm->memory.target;
    hs_list_with_known_links(reader->vm, &reader->scratch, addresses, known_link,
                             &(listing){ahead, target});
    size_t kept = 0;
    HS_EACH (address, *addresses)
        if (!find(ahead, target, *address))
            addresses->items[kept++] = *address;
    addresses->count = kept;
}

/* A batch in which anything was amiss is left to the pause, whose reading then says so. */
void hs_read_sleepers_ahead(hs_reader *reader, hs_stack_reading *read, void *context,
                            hs_read_ahead *ahead)
{
    hs_addresses addresses;
    if (!ahead->by_address.count)
        ahead->epoch = hs_heap_epoch(reader);
    if (hs_is_collecting(reader->vm) || may_collector_be_moving(reader))
        return;
    list_unread(reader, ahead, &addresses);
    hs_map os_threads = hs_index_os_threads(reader);
    for (size_t start = 0; start < addresses.count && !reader->losses.count; start += BATCH_SIZE) {
        hs_java_thread room[BATCH_SIZE];
        size_t count = addresses.count - start < BATCH_SIZE ? addresses.count - start : BATCH_SIZE;
        reader->unresolved = 0;
        hs_java_threads sleepers =
            fetch_sleepers(reader, addresses.items + start, count, &os_threads, room);
        read(context, &sleepers);
        if (reader->unresolved || reader->losses.count || reader->results->failed)
            continue;
        HS_EACH (thread, sleepers)
            keep(reader, thread, ahead);
    }
}

void hs_forget_read_ahead(hs_read_ahead *ahead)
{
    hs_arena_reset(&ahead->arena);
    *ahead = (hs_read_ahead){.arena = ahead->arena};
}

bool hs_list_around_read_ahead(hs_reader *reader, const hs_read_ahead *ahead, bool wants_all,
                               hs_java_threads *threads)
{
    hs_target *target = reader->vm->memory.target;
    hs_addresses addresses;
    bool is_whole = hs_list_with_known_links(reader->vm, &reader->scratch, &addresses, known_link,
                                             &(listing){ahead, target});
    hs_map os_threads = hs_index_os_threads(reader);
    *threads = (hs_java_threads){0};
    HS_EACH (address, addresses) {
        const early_thread *early = find(ahead, target, *address);
        if (!early && (reader->has_left_out_threads = hs_is_pause_over(&reader->vm->memory)))
            break;
        if (!early)
            HS_PUSH(&reader->scratch, *threads, hs_read_java_thread(reader, *address, &os_threads));
        else if (wants_all && HS_PUSH(&reader->scratch, *threads, early->thread))
            threads->items[threads->count - 1].os = &target->threads.items[early->os_index];
    }
    return is_whole;
}

bool hs_is_read_ahead_stale(hs_reader *reader, const hs_read_ahead *ahead)
{
    return ahead->by_address.count &&
           (hs_heap_epoch(reader) != ahead->epoch || may_collector_be_moving(reader));
}

hs_os_threads hs_find_notified(const hs_read_ahead *ahead, hs_target *target, hs_arena *arena)
{
    size_t count = ahead->waiters.count;
    hs_os_threads notified = {0};
    uint32_t *statuses = hs_arena_array(arena, count, sizeof *statuses);
    hs_transfer *reads = hs_arena_array(arena, count, sizeof *reads);
    if (!statuses || !reads)
        return notified;
    for (size_t i = 0; i < count; i++)
        reads[i] = (hs_transfer){ahead->waiters.items[i]->status_slot, &statuses[i],
                                 sizeof *statuses, false};
    target->operations->read(target, reads, count);
    for (size_t i = 0; i < count; i++) {
        const early_thread *waiter = ahead->waiters.items[i];
        if (statuses[i] != waiter->status && find(ahead, target, waiter->thread.address) == waiter)
            HS_PUSH(arena, notified, &target->threads.items[waiter->os_index]);
    }
    return notified;
}
