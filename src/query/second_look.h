/* What it takes two looks at a live JVM to tell. */
#ifndef HS_QUERY_SECOND_LOOK_H
#define HS_QUERY_SECOND_LOOK_H

#include "hotspot/vm/java_thread.h"

/* Zero-initialise, and free the arena. */
typedef struct {
    hs_arena arena;
    hs_map threads; /* by JavaThread */
} hs_first_look;

/* The threads have been walked. `with_stacks` is needed for hs_drop_moved_stacks. */
void hs_keep_first_look(hs_first_look *look, const hs_java_threads *threads, bool with_stacks);
/* A stack that reads the same twice has stood still. Each other one is emptied, and ends in
 * HS_END_MOVED. */
void hs_drop_moved_stacks(const hs_first_look *look, const hs_java_threads *threads);
/* Every safepoint waits for some thread briefly. This leaves `holds_up_safepoint` only with those
 * that were awaited both times. */
void hs_confirm_safepoint_blame(const hs_first_look *look, const hs_java_threads *threads,
                                const hs_vm *vm);

#endif
