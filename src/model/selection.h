/* The threads that a view shows, with like ones folded together. */
#ifndef HS_MODEL_SELECTION_H
#define HS_MODEL_SELECTION_H

#include "base/map.h"
#include "model/dump.h"

typedef struct {
    uint64_t rank; /* for sorting */
    hs_thread_set members;
} hs_group;

typedef HS_LIST(hs_group) hs_groups;

/* Whether the view's patterns let it through. */
bool hs_is_selected(const hs_view *view, const hs_thread *thread);
bool hs_is_any_selected(const hs_view *view, const hs_thread_set *threads);
typedef uint64_t hs_group_key(const hs_thread *thread);
/* Threads of one kind, state and stack, whatever their locks. It holds across dumps. */
uint64_t hs_key_of_stack(const hs_thread *thread);
/* For where the first thread of a group is shown whole, in place of the others. */
uint64_t hs_key_of_stack_and_locals(const hs_thread *thread);
/* The largest first, and then as they came. A key of 0 leaves a thread out. */
hs_groups hs_group_threads(hs_arena *arena, const hs_thread_set *threads, hs_group_key *key);
hs_thread_set hs_select_threads(hs_arena *arena, const hs_dump *dump, const hs_view *view);

/* By hs_thread_identity. */
hs_map hs_index_threads(hs_arena *arena, const hs_dump *dump);

#endif
