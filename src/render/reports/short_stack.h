/* A stack in fewer rows than it has frames. */
#ifndef HS_RENDER_REPORTS_SHORT_STACK_H
#define HS_RENDER_REPORTS_SHORT_STACK_H

#include "analysis/key_frames.h"
#include "base/buffer.h"

typedef struct {
    const hs_thread *thread; /* for a carrier, its virtual thread */
    bool *is_shown;          /* for each frame; NULL if there is no room for the stack */
    bool has_gap_rows;       /* else a gap is marked before the frame that follows it */
    size_t rows;             /* that those take, with the gaps between them */
    /* What is shown next, before the rest is filled in from the top. */
    const hs_frame *key_frames[HS_KEY_FRAME_LIMIT];
    size_t key_count;
} hs_short_stack;

/* The top frame and the application's first, or nothing if they take more than `room` rows.
 * `main_class` may be NULL. */
hs_short_stack hs_shorten_stack(hs_arena *arena, const hs_thread *thread, const char *main_class,
                                size_t room);
/* Shows one more frame, if that takes at most `room` more rows. Returns whether it did. */
bool hs_lengthen_stack(hs_short_stack *stack, size_t room);
void hs_add_short_stack(hs_buffer *out, const hs_short_stack *stack, size_t columns);

#endif
