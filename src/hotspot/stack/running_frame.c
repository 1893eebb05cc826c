#include "hotspot/stack/running_frame.h"

static bool is_listed_from(const hs_frames *frames, size_t frame, size_t lock, uint64_t object)
{
    for (; frame < frames->count; frame++, lock = 0)
        for (; lock < frames->items[frame].lock_count; lock++)
            if (hs_locks_of(&frames->items[frame])[lock].object.address == object)
                return true;
    return false;
}

/* That the thread holds an object shows nothing if an older frame has it too: the running frame's
 * slot may only be left over from there. */
static void drop_repeated_locks(hs_frames *frames)
{
    for (size_t i = 0; i < frames->count && frames->items[i].is_approximate; i++) {
        hs_frame *frame = &frames->items[i];
        if (frame->kind != HS_FRAME_COMPILED)
            continue;
        hs_lock *locks = (hs_lock *)hs_locks_of(frame);
        uint16_t kept = 0;
        for (size_t j = 0; j < frame->lock_count; j++)
            if (!is_listed_from(frames, i, j + 1, locks[j].object.address))
                locks[kept++] = locks[j];
        frame->lock_count = kept;
    }
}

/* A lock that is held shows that the thread is within the method that took it. */
static void drop_unsure_frames(hs_frames *frames, size_t unsure)
{
    size_t dropped = 0;
    while (dropped < unsure && dropped + 1 < frames->count && !frames->items[dropped].lock_count)
        dropped++;
    frames->count -= dropped;
    if (dropped)
        memmove(frames->items, frames->items + dropped, frames->count * sizeof *frames->items);
}

void hs_keep_what_is_sure(hs_frames *frames, size_t unsure)
{
    drop_repeated_locks(frames);
    drop_unsure_frames(frames, unsure);
}
