#include "analysis/other_threads.h"

#include "analysis/activity.h"

hs_other_threads hs_find_other_threads(hs_arena *arena, const hs_jvm_analysis *jvm,
                                       const hs_view *view)
{
    hs_other_threads others = {0};
    hs_thread_set active = {0}, idle = {0};
    bool is_narrowed = view->thread || view->state;
    HS_EACH (thread, jvm->threads) {
        if (hs_is_marked(&jvm->explained, *thread) || !hs_is_selected(view, *thread))
            continue;
        if (is_narrowed || !hs_is_idle(*thread))
            HS_PUSH(arena, active, *thread);
        else if (++others.idle_count && (*thread)->frames.count)
            HS_PUSH(arena, idle, *thread);
    }
    others.active = hs_group_threads(arena, &active, hs_key_of_stack);
    others.idle = hs_group_threads(arena, &idle, hs_key_of_family);
    return others;
}
