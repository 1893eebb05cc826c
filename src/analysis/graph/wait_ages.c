/* For how long each thread has stood still: by the kernel's word, or over a series of dumps. */
#include "analysis/activity.h"
#include "analysis/graph/graph.h"
#include "base/instant.h"
#include "base/text.h"

#include <stdio.h>

/* That a thread has moved within a longer time says little of its present wait. */
#define TELLING_INTERVAL 120
/* Being looked at costs a thread a little: a stop wakes it from its system call. */
#define STILL_CPU_MS 0.05
#define STILL_CPU_MS_PER_STOP 0.15

static int64_t instant_of_time(const char *time)
{
    char text[32];
    snprintf(text, sizeof text, "%.10sT%.8sZ", time, strlen(time) > 11 ? time + 11 : "");
    return hs_parse_instant(text);
}

static double seconds_between(const hs_dump *earlier, const hs_dump *later)
{
    const hs_thread *before = hs_thread_named(earlier, HS_REFERENCE_HANDLER),
                    *after = hs_thread_named(later, HS_REFERENCE_HANDLER);
    double seconds = 0;
    if (earlier->instant >= 0 && later->instant >= 0)
        seconds = (double)(later->instant - earlier->instant) / 1000;
    else if (before && after && before->elapsed_seconds >= 0 && after->elapsed_seconds >= 0)
        seconds = after->elapsed_seconds - before->elapsed_seconds;
    else if (earlier->time && later->time && instant_of_time(earlier->time) >= 0)
        seconds = (double)(instant_of_time(later->time) - instant_of_time(earlier->time)) / 1000;
    return seconds > HS_LEAST_INTERVAL ? seconds : HS_LEAST_INTERVAL;
}

static bool is_copy(const hs_dump *one, const hs_dump *other)
{
    bool is_same_time =
        one->time && other->time ? hs_equal(one->time, other->time) : one->instant >= 0;
    if (!is_same_time || one->instant != other->instant ||
        one->threads.count != other->threads.count)
        return false;
    for (size_t i = 0; i < one->threads.count; i++) {
        const hs_thread *left = one->threads.items[i], *right = other->threads.items[i];
        if (left->elapsed_seconds != right->elapsed_seconds || left->cpu_ms != right->cpu_ms ||
            hs_key_of_stack(left) != hs_key_of_stack(right))
            return false;
    }
    return true;
}

static uint64_t awaited_identity(const hs_thread *thread)
{
    return thread->waits_on && thread->waits_on->kind <= HS_FILE ? thread->waits_on->identity : 0;
}

static bool stood_still(const hs_thread *thread, const hs_thread *before, double allowance)
{
    if (!before || hs_key_of_stack(thread) != hs_key_of_stack(before) ||
        awaited_identity(thread) != awaited_identity(before))
        return false;
    double used = thread->cpu_ms < 0 || before->cpu_ms < 0 ? 0 : thread->cpu_ms - before->cpu_ms;
    return used <= allowance && used >= -allowance;
}

/* The stacks in `earlier` that two threads have since left, other than from a timed wait. One alone
 * may have been cancelled. */
static hs_map find_passed_places(hs_arena *arena, const hs_dump *earlier, const hs_dump *later,
                                 const hs_map *later_index)
{
    hs_map left = {0}, passed = {0};
    HS_EACH (thread, earlier->threads) {
        const hs_thread *after = hs_map_get(later_index, hs_thread_identity(*thread));
        uint64_t place = hs_key_of_stack(*thread);
        bool has_left = after ? hs_key_of_stack(after) != place : !later->has_gaps;
        if (has_left && !hs_is_in_state(*thread, "TIMED_WAITING"))
            hs_map_put(arena, hs_map_get(&left, place) ? &passed : &left, place, arena);
    }
    return passed;
}

/* Keeps those of `still` that stood the same in `dump`, and notes that they have waited since. */
static void compare_with(hs_jvm_analysis *jvm, const hs_dump *dump, double span,
                         const hs_map *last_index, hs_nodes *still)
{
    double allowance =
        STILL_CPU_MS +
        (jvm->dump->pause >= 0 ? STILL_CPU_MS_PER_STOP * (double)(jvm->distinct_dumps - 1) : 0);
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map index = still->count ? hs_index_threads(&scratch, dump) : (hs_map){0};
    hs_map passed =
        still->count ? find_passed_places(&scratch, dump, jvm->dump, last_index) : (hs_map){0};
    size_t kept = 0;
    HS_EACH (item, *still) {
        hs_node *node = *item;
        const hs_thread *before = hs_map_get(&index, hs_thread_identity(node->thread));
        const hs_resource *socket = node->thread->waits_on;
        bool has_spoken =
            socket && socket->silence >= 0 && socket->silence < span - HS_LONG_SECONDS;
        node->is_passed |= passed.count && hs_map_get(&passed, hs_key_of_stack(node->thread));
        bool is_in_moving_queue =
            node->is_passed && (node->kind == HS_SEMAPHORE || node->kind == HS_POOL);
        if (!has_spoken && !is_in_moving_queue && stood_still(node->thread, before, allowance)) {
            node->waited = span > node->waited ? span : node->waited;
            still->items[kept++] = node;
        } else if (before && node->waited < 0 && span < TELLING_INTERVAL) {
            node->waited = 0;
        }
    }
    still->count = kept;
    jvm->arena.failed |= scratch.failed;
}

/* Goes back through the series, and returns the time that it spans. */
static double measure_over_series(hs_jvm_analysis *jvm)
{
    hs_nodes still = {0};
    HS_EACH (node, jvm->graph.nodes)
        if (jvm->dumps.count > 1 && !(*node)->is_idle && (*node)->waited != 0)
            HS_PUSH(&jvm->arena, still, *node);
    hs_map last_index = still.count ? hs_index_threads(&jvm->arena, jvm->dump) : (hs_map){0};
    double span = 0;
    const hs_dump *later = NULL;
    for (size_t i = jvm->dumps.count; i-- > 0;) {
        const hs_dump *dump = jvm->dumps.items[i];
        if (!later) {
            later = dump == jvm->dump ? dump : NULL;
        } else if (dump->has_gaps <= jvm->dump->has_gaps && !is_copy(dump, later)) {
            later = dump;
            jvm->distinct_dumps++;
            span = seconds_between(dump, jvm->dump);
            compare_with(jvm, dump, span, &last_index, &still);
        }
    }
    return span;
}

static void measure_tasks(hs_jvm_analysis *jvm, double span)
{
    hs_map first = span > 0 ? hs_index_threads(&jvm->arena, jvm->dumps.items[0]) : (hs_map){0};
    HS_EACH (node, jvm->graph.nodes) {
        const hs_thread *thread = (*node)->thread,
                        *before =
                            first.count ? hs_map_get(&first, hs_thread_identity(thread)) : NULL;
        if (before && before->completed_tasks >= 0 &&
            before->completed_tasks == thread->completed_tasks && !hs_is_idle(before))
            (*node)->task_seconds = span;
        if (thread->works_for && thread->works_for->age > (*node)->task_seconds)
            (*node)->task_seconds = thread->works_for->age;
    }
}

void hs_measure_waits(hs_jvm_analysis *jvm)
{
    HS_EACH (item, jvm->graph.nodes) {
        hs_node *node = *item;
        node->waited = node->thread->still_seconds;
        /* One that runs Java code sleeps only while the whole JVM does. */
        if (node->waited > 0 && node->kind != HS_CLASS && !node->thread->is_virtual &&
            hs_activity_of(node->thread) == HS_RUNNING)
            node->waited = 0;
        /* A child that waits for a peer may have been at work until then. */
        const hs_resource *child = node->thread->waits_on;
        if (node->kind == HS_CHILD && child && child->silence >= 0 && child->silence < node->waited)
            node->waited = child->silence;
    }
    jvm->distinct_dumps = 1;
    double span = measure_over_series(jvm);
    measure_tasks(jvm, span);
    if (jvm->stuck_after <= 0) {
        jvm->stuck_after = HS_DEFAULT_STUCK_AFTER;
        jvm->whole_series = span;
    }
}
