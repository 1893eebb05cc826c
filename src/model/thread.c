#include "model/thread.h"

#include "base/map.h"
#include "base/text.h"

hs_thread hs_blank_thread(void)
{
    return (hs_thread){.number = HS_UNKNOWN,
                       .nid = HS_UNKNOWN,
                       .host_nid = HS_UNKNOWN,
                       .priority = HS_UNKNOWN,
                       .allocated_bytes = HS_UNKNOWN,
                       .defined_classes = HS_UNKNOWN,
                       .completed_tasks = HS_UNKNOWN,
                       .still_seconds = HS_UNKNOWN,
                       .loop_depth = HS_UNKNOWN,
                       .wakes = HS_UNKNOWN,
                       .accepts_on = HS_UNKNOWN,
                       .wake_period = HS_UNKNOWN,
                       .cpu_ms = HS_UNKNOWN,
                       .elapsed_seconds = HS_UNKNOWN,
                       .cpu_percent = HS_UNKNOWN};
}

hs_thread *hs_new_thread(hs_arena *arena)
{
    hs_thread *thread = HS_NEW(arena, hs_thread);
    if (thread)
        *thread = hs_blank_thread();
    return thread;
}

/* A pool may rename its threads as they work, so a name counts only where there is no id. */
uint64_t hs_thread_identity(const hs_thread *thread)
{
    uint64_t hash = hs_mix(hs_mix(HS_HASH_START, (uint64_t)thread->number), (uint64_t)thread->nid);
    return thread->number > 0 ? hash : hs_hash_text(hash, thread->name);
}

void hs_set_frames(hs_arena *arena, hs_thread *thread, const hs_frames *frames)
{
    hs_frame *items = hs_arena_copy(arena, frames->items, frames->count, sizeof *items);
    size_t count = items ? frames->count : 0;
    thread->frames = (hs_frames){items, count, count};
}

hs_stack_end hs_thread_worst_end(const hs_thread *thread)
{
    const hs_thread *mounted = thread->mounted;
    return mounted && !hs_end_is_failure(thread->end) && !hs_end_is_whole(mounted->end)
               ? mounted->end
               : thread->end;
}

const hs_frame *hs_top_java_frame(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        if (frame->kind != HS_FRAME_NATIVE)
            return frame;
    return NULL;
}

const hs_frame *hs_pinning_frame(const hs_thread *thread)
{
    return thread->pin.reason ? hs_thread_frame(thread, thread->pin.frame) : NULL;
}

uint64_t hs_routine_hash(const hs_routine *routine)
{
    const char *class_name = routine->class_name ? routine->class_name : "";
    uint64_t hash = hs_hash(HS_HASH_START, class_name, strcspn(class_name, "/"));
    return hs_mix(hs_hash_text(hash, routine->name), routine->offset);
}

bool hs_is_shared_lock_class(const char *name)
{
    return name && (strstr(name, "ReentrantReadWriteLock") || hs_ends_with(name, ".StampedLock"));
}

bool hs_is_lock_class(const char *name)
{
    return hs_is_shared_lock_class(name) ||
           (name && strstr(name, "Reentrant") && hs_ends_with(name, "Sync"));
}

const hs_frame *hs_thread_frame(const hs_thread *thread, size_t index)
{
    return index < thread->frames.count ? &thread->frames.items[index] : NULL;
}

const char *hs_thread_name(const hs_thread *thread)
{
    return thread->name;
}

int64_t hs_thread_nid(const hs_thread *thread)
{
    return thread->nid;
}

const char *hs_thread_state(const hs_thread *thread)
{
    return thread->state;
}

int64_t hs_thread_id(const hs_thread *thread)
{
    return thread->number;
}

bool hs_thread_is_virtual(const hs_thread *thread)
{
    return thread->is_virtual;
}

const hs_thread *hs_thread_carrier(const hs_thread *thread)
{
    return thread->carrier;
}

const char *hs_frame_class(const hs_frame *frame)
{
    return frame->routine->class_name;
}

const char *hs_frame_method(const hs_frame *frame)
{
    return frame->routine->name;
}

const char *hs_frame_file(const hs_frame *frame)
{
    return frame->routine->file;
}

int hs_frame_line(const hs_frame *frame)
{
    return frame->line;
}

const char *hs_frame_library(const hs_frame *frame)
{
    return frame->routine->library;
}
