/* What the frames of a waiting thread refer to. */
#ifndef HS_WAITS_HEAP_FRAME_ROOTS_H
#define HS_WAITS_HEAP_FRAME_ROOTS_H

#include "waits/heap/heap_look.h"

/* An hs_stack_observer whose context is the look. It adds to `seen`. */
void hs_note_frame_roots(void *context, const hs_walk *walk, const hs_thread *model);
/* Those of the frames from `first` to `last`, or the other way round. */
hs_addresses hs_roots_of_frames(hs_heap_look *look, const hs_seen_thread *seen, size_t first,
                                size_t last);
/* The entries of its map of ThreadLocals. */
hs_addresses hs_thread_local_entries(hs_heap_look *look, const hs_seen_thread *seen);

#endif
