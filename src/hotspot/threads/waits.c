#include "hotspot/threads/waits.h"

#include "hotspot/heap/monitors.h"
#include "hotspot/heap/objects.h"
#include "hotspot/threads/thread_object.h"

/* objectMonitor.hpp: lower ones are NO_OWNER, ANONYMOUS_OWNER and DEFLATER_MARKER. */
#define FIRST_OWNER_ID 3
#define LOWEST_ADDRESS 4096

typedef struct {
    hs_reader *reader;
    const hs_java_threads *threads;
    hs_map by_number;
    hs_map searched; /* the monitors that none of the threads owns */
    hs_map holders;  /* by locked object, as their frames say: a first guess, to spare a search */
} owner_index;

static void note_held_locks(owner_index *index, hs_java_thread *thread)
{
    HS_EACH (frame, thread->model->frames)
        for (size_t i = 0; i < frame->lock_count; i++)
            if (hs_locks_of(frame)[i].role == HS_LOCK_HELD &&
                hs_locks_of(frame)[i].object.address != thread->waited_on)
                hs_map_put(&index->reader->scratch, &index->holders,
                           hs_locks_of(frame)[i].object.address, thread);
}

static const hs_java_thread *find_owner(owner_index *index, hs_address monitor, hs_address object)
{
    hs_reader *reader = index->reader;
    const hs_java_thread *guess = hs_map_get(&index->holders, object);
    if (guess && hs_owns_monitor(reader, guess, monitor))
        return guess;
    if (!hs_get(reader->vm, monitor, reader->layout->monitor_owner) ||
        hs_map_get(&index->searched, monitor))
        return NULL;
    HS_EACH (thread, *index->threads)
        if (hs_owns_monitor(reader, thread, monitor))
            return hs_map_put(&reader->scratch, &index->holders, object, thread);
    hs_map_put(&reader->scratch, &index->searched, monitor, index);
    return NULL;
}

hs_wait hs_monitor_wait(hs_reader *reader, hs_address monitor)
{
    hs_address object = hs_monitor_object(reader, monitor);
    int64_t owner = (int64_t)hs_get(reader->vm, monitor, reader->layout->monitor_owner);
    if (!object)
        return (hs_wait){0};
    return (hs_wait){.kind = HS_WAIT_MONITOR,
                     .object = hs_describe_object(reader, object),
                     .monitor = monitor,
                     .owner_number =
                         reader->layout->thread_owner_id.exists && owner >= FIRST_OWNER_ID ? owner
                                                                                           : 0};
}

hs_wait hs_synchronizer_wait(hs_reader *reader, hs_address blocker)
{
    hs_address holder = hs_synchronizer_owner(reader, blocker);
    hs_wait wait = {.kind = HS_WAIT_SYNCHRONIZER,
                    .object = blocker ? hs_describe_object(reader, blocker) : (hs_object){0}};
    if (!holder) /* readers hold a lock without owning it */
        return hs_is_lock_class(wait.object.class_name) ? wait : (hs_wait){0};
    wait.owner_number = hs_thread_number(reader, holder);
    wait.ended_owner = hs_name_if_ended(reader, holder);
    return wait;
}

static hs_wait wait_for_monitor(owner_index *index, const hs_java_thread *thread,
                                hs_address monitor)
{
    hs_reader *reader = index->reader;
    hs_wait wait = hs_monitor_wait(reader, monitor);
    if (wait.kind == HS_WAIT_NONE)
        return wait;
    const hs_java_thread *owner = find_owner(index, wait.monitor, wait.object.address);
    uint64_t recorded = hs_get(reader->vm, wait.monitor, reader->layout->monitor_owner);
    /* Small numbers and -1 are the marks of a monitor that is changing hands. */
    if (!owner && thread->pending_monitor && reader->vm->unlisted.reports_unknown_owner &&
        (int64_t)recorded > LOWEST_ADDRESS)
        wait.unknown_owner = recorded;
    wait.in_jni = thread->is_pending_in_jni;
    wait.owner = owner && owner != thread ? owner->model : NULL;
    return wait;
}

static hs_wait wait_for_synchronizer(owner_index *index, const hs_java_thread *thread)
{
    hs_wait wait = hs_synchronizer_wait(index->reader, thread->park_blocker);
    wait.owner =
        wait.owner_number > 0 ? hs_map_get(&index->by_number, (uint64_t)wait.owner_number) : NULL;
    return wait;
}

void hs_find_waits(hs_reader *reader, const hs_java_threads *threads)
{
    owner_index index = {.reader = reader, .threads = threads};
    HS_EACH (thread, *threads) {
        hs_map_put(&reader->scratch, &index.by_number, (uint64_t)thread->model->number,
                   thread->model);
        note_held_locks(&index, thread);
    }
    HS_EACH (thread, *threads) {
        /* One that was notified must get its monitor back. The JVM's own search overlooks that. */
        bool is_notified = !thread->pending_monitor && hs_is_in_state(thread->model, "BLOCKED");
        hs_address monitor = is_notified ? thread->waiting_monitor : thread->pending_monitor;
        thread->model->wait = monitor ? wait_for_monitor(&index, thread, monitor)
                                      : wait_for_synchronizer(&index, thread);
    }
}
