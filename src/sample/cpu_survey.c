#include "sample/cpu_survey.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "sample/foreign_thread.h"

#define WANTING_PERCENT 60

typedef struct {
    int64_t cpu_time, delay, seen_at;
    double percent;
    bool wants_cpu, is_listed;
} usage;

hs_error *hs_survey_cpu(const hs_process *process, int64_t window, hs_cpu_survey *survey)
{
    hs_target *target = &survey->listing;
    hs_map *uses = &survey->uses;
    HS_TRY(hs_live_list_threads(process, target));
    int64_t start = hs_now();
    HS_EACH (thread, target->threads) {
        usage use = {hs_live_thread_time(process, thread->id),
                     hs_live_thread_delay(process, thread->id), .seen_at = hs_now()};
        hs_map_put(&target->arena, uses, (uint64_t)thread->inner_id,
                   hs_arena_copy(&target->arena, &use, 1, sizeof use));
    }
    struct timespec time = hs_timespec(window);
    if (nanosleep(&time, NULL) != 0)
        return hs_fail(HS_ERROR_INTERRUPTED, NULL, "interrupted");
    HS_TRY(hs_live_list_threads(process, target));
    HS_EACH (thread, target->threads) {
        usage *use = hs_map_get(uses, (uint64_t)thread->inner_id);
        if (!use && (use = hs_map_put(&target->arena, uses, (uint64_t)thread->inner_id,
                                      HS_NEW(&target->arena, usage))))
            use->seen_at = start;
        int64_t used = use ? hs_live_thread_time(process, thread->id) - use->cpu_time : 0;
        if (used <= 0)
            continue;
        int64_t passed = hs_now() - use->seen_at,
                delay = hs_live_thread_delay(process, thread->id) - use->delay;
        /* The kernel counts in ticks. */
        use->percent = used < passed ? 100 * (double)used / (double)passed : 100;
        use->wants_cpu = 100 * (used + delay) >= WANTING_PERCENT * passed;
    }
    return NULL;
}

void hs_apply_cpu_survey(const hs_cpu_survey *survey, hs_dump *dump)
{
    const hs_map *uses = &survey->uses;
    HS_EACH (thread, dump->threads) {
        usage *use = hs_map_get(uses, (uint64_t)(*thread)->nid);
        if (use) {
            (*thread)->cpu_percent = use->percent;
            (*thread)->wants_cpu = use->wants_cpu;
            use->is_listed = true;
        }
    }
    /* A thread of some native library is in no dump, but may be the busiest of all. */
    HS_EACH (os, survey->listing.threads) {
        const usage *use = hs_map_get(uses, (uint64_t)os->inner_id);
        if (!use || use->is_listed || use->percent < 1)
            continue;
        hs_thread *thread = hs_new_foreign_thread(&dump->arena, os);
        if (thread && HS_PUSH(&dump->arena, dump->threads, thread))
            thread->cpu_percent = use->percent;
    }
}

void hs_cpu_survey_free(hs_cpu_survey *survey)
{
    hs_arena_free(&survey->listing.arena);
}
