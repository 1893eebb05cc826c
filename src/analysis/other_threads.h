/* The threads that no finding accounts for. */
#ifndef HS_ANALYSIS_OTHER_THREADS_H
#define HS_ANALYSIS_OTHER_THREADS_H

#include "analysis/findings.h"

typedef struct {
    hs_groups active;  /* by stack */
    hs_groups idle;    /* by name */
    size_t idle_count; /* with those that have no frames, which are in no group */
} hs_other_threads;

/* It is idle, and not main: where that waits is always of interest. */
bool hs_is_folded_away(const hs_thread *thread);
/* Fills in `keeps_alive` and `application`. */
void hs_find_lifelines(hs_jvm_analysis *jvm);
hs_other_threads hs_find_other_threads(hs_arena *arena, const hs_jvm_analysis *jvm,
                                       const hs_view *view);

#endif
