/* Frames and locks as jstack writes them. */
#ifndef HS_RENDER_STACK_TEXT_H
#define HS_RENDER_STACK_TEXT_H

#include "base/map.h"
#include "model/labels.h"

static inline void hs_add_pair(hs_buffer *out, const char *first, const char *second)
{
    hs_buffer_add_string(out, first);
    hs_buffer_add_string(out, second);
}

/* As HS_ADDRESS does, but several times faster. */
static inline void hs_add_address(hs_buffer *out, const char *lead, uint64_t address)
{
    hs_add_pair(out, lead, "0x");
    hs_buffer_add_hex(out, address, 2 * sizeof address);
}

/* The lines of the frames that have been written, since most threads of a dump share theirs.
 * Zero-initialise, and set `arena`. */
typedef struct {
    hs_arena *arena;
    hs_map by_place;
} hs_frame_lines;

/* One line. `lead` goes before a Java frame, and a tab before a native one. */
void hs_add_frame_line(const hs_frame *frame, const char *lead, hs_buffer *out);
/* Each frame with its locks, and why the stack breaks off if it does. */
void hs_add_stack(const hs_dump *dump, const hs_thread *thread, hs_buffer *out);
/* The same for one of many stacks. `lines` may be NULL. */
void hs_add_stack_of_many(const hs_dump *dump, const hs_thread *thread, hs_frame_lines *lines,
                          hs_buffer *out);
/* The lock and who holds it, with no newline. */
void hs_add_wait(const hs_wait *wait, hs_buffer *out);

#endif
