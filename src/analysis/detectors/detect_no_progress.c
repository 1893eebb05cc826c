/* Threads that stand still over a series of dumps. */
#include "analysis/activity.h"
#include "analysis/detectors.h"

/* Being looked at costs a thread a little: a stop wakes it from its system call. */
#define STILL_CPU_MS 0.05
#define STILL_CPU_MS_PER_STOP 0.15

/* A timer's thread is meant to lie still, and without CPU times any thread that naps looks so. */
static bool is_expected_to_be_still(const hs_jvm_analysis *jvm, const hs_thread *thread)
{
    if (hs_is_marked(&jvm->holders, thread))
        return false;
    bool is_timed =
        hs_is_in_state(thread, "TIMED_WAITING") || hs_activity_of(thread) == HS_SLEEPING;
    return hs_is_idle(thread) || !thread->frames.count ||
           (thread->mounted && !thread->mounted->frames.count) ||
           (is_timed && thread->wait.kind == HS_WAIT_NONE &&
            (thread->is_daemon || thread->cpu_ms < 0));
}

static bool stood_still(const hs_thread *thread, const hs_thread *other, double allowance)
{
    if (!other || hs_key_of_stack(thread) != hs_key_of_stack(other))
        return false;
    double used = thread->cpu_ms < 0 || other->cpu_ms < 0 ? 0 : thread->cpu_ms - other->cpu_ms;
    return used <= allowance && used >= -allowance;
}

void hs_detect_no_progress(hs_jvm_analysis *jvm)
{
    hs_thread_set still = {0};
    size_t compared = 1;
    HS_EACH (thread, jvm->threads)
        if (jvm->dumps.count > 1 && !is_expected_to_be_still(jvm, *thread))
            HS_PUSH(&jvm->arena, still, *thread);
    double allowance =
        STILL_CPU_MS +
        (jvm->dump->pause >= 0 ? STILL_CPU_MS_PER_STOP * (double)(jvm->dumps.count - 1) : 0);
    HS_EACH (dump, jvm->dumps) {
        if (*dump == jvm->dump || (*dump)->has_gaps > jvm->dump->has_gaps)
            continue;
        HS_AUTO_ARENA hs_arena scratch = {0};
        hs_map index = still.count ? hs_index_threads(&scratch, *dump) : (hs_map){0};
        size_t kept = 0;
        HS_EACH (thread, still)
            if (stood_still(*thread, hs_map_get(&index, hs_thread_identity(*thread)), allowance))
                still.items[kept++] = *thread;
        still.count = kept;
        compared++;
        jvm->arena.failed |= scratch.failed;
    }
    hs_groups groups =
        compared > 1 ? hs_group_threads(&jvm->arena, &still, hs_key_of_stack) : (hs_groups){0};
    HS_EACH (group, groups) {
        const hs_thread *first = group->members.items[0];
        hs_say_threads(jvm, &group->members);
        hs_say(jvm, " made no progress over %zu dumps: %s ", compared,
               group->members.count == 1 ? "it" : "each");
        hs_say_doing(jvm, first);
        hs_say(jvm, ", with the same stack%s", first->cpu_ms >= 0 ? " and no CPU used" : "");
        hs_add_finding(jvm, (hs_finding){.threads = group->members});
    }
}
