/* The public view of locks, waits, owners and locals. */
#include "model/dump.h"
#include "model/words.h"

bool hs_dump_has_lock_data(const hs_dump *dump)
{
    return dump->has_lock_data;
}

const hs_object *hs_frame_lock(const hs_frame *frame, size_t index, const char **kind)
{
    const hs_lock *lock = index < frame->lock_count ? &hs_locks_of(frame)[index] : NULL;
    if (kind)
        *kind = lock ? hs_lock_words(lock->role).name : NULL;
    return lock ? &lock->object : NULL;
}

const hs_object *hs_thread_synchronizer(const hs_thread *thread, size_t index)
{
    return index < thread->synchronizers.count ? &thread->synchronizers.items[index] : NULL;
}

const hs_object *hs_thread_waits_for(const hs_thread *thread, const char **kind)
{
    bool waits = thread->wait.kind != HS_WAIT_NONE;
    if (kind)
        *kind = waits ? hs_wait_words(thread->wait.kind).name : NULL;
    return waits ? &thread->wait.object : NULL;
}

const hs_thread *hs_thread_lock_owner(const hs_thread *thread)
{
    return thread->wait.owner;
}

const char *hs_thread_ended_lock_owner(const hs_thread *thread)
{
    return thread->wait.ended_owner;
}

uint64_t hs_object_address(const hs_object *object)
{
    return object->address;
}

const char *hs_object_class(const hs_object *object)
{
    return object->class_name;
}

const char *hs_object_mirror_of(const hs_object *object)
{
    return object->mirror_of;
}

const hs_value *hs_frame_locals(const hs_frame *frame)
{
    return frame->has_locals ? frame->values->locals : NULL;
}

static bool drop_locals(const hs_frames *frames)
{
    bool had_locals = false;
    HS_EACH (frame, *frames) {
        had_locals |= frame->has_locals;
        frame->only_locks = hs_locks_of(frame);
        frame->has_locals = false;
    }
    return had_locals;
}

static bool drop_value(const hs_resource *resource)
{
    hs_resource *own = (hs_resource *)resource; /* it is the dump's */
    bool had_value = own && (own->value || (own->kind == HS_PATTERN && own->name));
    if (had_value) {
        own->value = NULL;
        own->name = own->kind == HS_PATTERN ? NULL : own->name;
    }
    return had_value;
}

static bool drop_values(const hs_thread *thread)
{
    bool had_values = drop_locals(&thread->frames);
    had_values |= drop_value(thread->waits_on);
    had_values |= drop_value(thread->works_for);
    had_values |= drop_value(thread->serves);
    had_values |= drop_value(thread->fails_with);
    return (thread->mounted && drop_values(thread->mounted)) || had_values;
}

bool hs_dump_drop_locals(hs_dump *dump)
{
    bool had_locals = drop_locals(&dump->crash.frames);
    HS_EACH (thread, dump->threads)
        had_locals |= drop_values(*thread);
    HS_EACH (sign, dump->vital_signs)
        had_locals |= drop_value(sign);
    return had_locals;
}
