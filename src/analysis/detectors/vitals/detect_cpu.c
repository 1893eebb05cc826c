/* Threads that burn CPU without getting anywhere. Where they have not been watched, all that burn
 * it. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "base/quantities.h"
#include "model/labels.h"

/* In percent of one processor. Threads of one family count together, since they may share it. */
#define LEAST_WATCHED 1
#define BUSY_THREAD 5
#define BUSY_FAMILY 30
#define LEAST_LIFETIME_CPU_MS 300
/* For how long a loop must have run: in a thread of its own, and as one task among many. */
#define LEAST_LOOP_SECONDS 0.3
#define LEAST_TASK_SECONDS 2.0

static double use_of(const hs_thread *thread, const hs_thread *earlier)
{
    if (thread->cpu_percent >= 0)
        return thread->cpu_percent;
    if (earlier && earlier->cpu_ms >= 0 && earlier->elapsed_seconds >= 0 &&
        thread->elapsed_seconds > earlier->elapsed_seconds + 0.1)
        return (thread->cpu_ms - earlier->cpu_ms) /
               (thread->elapsed_seconds - earlier->elapsed_seconds) / 10;
    /* Its whole life says something of now only if it is still at work. */
    hs_activity activity = hs_activity_of(thread);
    bool is_working = hs_top_java_frame(thread) &&
                      (activity == HS_RUNNING || activity == HS_IN_NATIVE) && !hs_is_idle(thread);
    return is_working && thread->cpu_ms >= LEAST_LIFETIME_CPU_MS && thread->elapsed_seconds > 0
               ? thread->cpu_ms / thread->elapsed_seconds / 10
               : 0;
}

/* Under a tight quota, or on a crowded host, even an endless loop gets little. */
static bool is_starved(const hs_thread *thread)
{
    return thread->wants_cpu && hs_top_java_frame(thread) && hs_activity_of(thread) == HS_RUNNING;
}

/* Only a measured share is of the present; one that is derived from CPU times is of the past. */
static const char *verb_for(const hs_thread_set *threads)
{
    if (threads->items[0]->cpu_percent < 0)
        return "used";
    return threads->count == 1 ? "uses" : "use";
}

/* Code that is known to run away: a backtracking match, or a map that a race has tied into a ring.
 */
static bool is_in_known_trap(const hs_thread *thread)
{
    thread = hs_working_part(thread);
    return hs_stack_has_role(thread, HS_ROLE_MATCHES_PATTERN) ||
           hs_is_near_top(thread, HS_ROLE_WALKS_MAP);
}

/* For how long it has been at its present task, if its earlier ones took what those of the other
 * workers did. Without such others, all its tasks count alike. */
static double estimate_task_seconds(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    if (thread->serves)
        return thread->serves->age;
    double done = thread->completed_tasks > 0 ? (double)thread->completed_tasks : 0;
    const hs_worker_pool *pool = node->pool;
    double own_ms = pool && pool->finished_tasks > 0
                        ? thread->cpu_ms - done * pool->finished_cpu_ms / pool->finished_tasks
                        : thread->cpu_ms / (done + 1);
    double seconds =
        own_ms / 10 / (thread->cpu_percent > BUSY_THREAD ? thread->cpu_percent : BUSY_THREAD);
    seconds = seconds > node->task_seconds ? seconds : node->task_seconds;
    return seconds < thread->elapsed_seconds ? seconds : thread->elapsed_seconds;
}

/* A loop that logs each failure does I/O, and so would pass for work. */
static bool spins_on_failure(const hs_thread *thread)
{
    const hs_resource *failure = thread->fails_with;
    return failure && !failure->is_guess && failure->failures >= HS_LEAST_FAILURES &&
           thread->loop_depth != 0 && thread->cpu_percent >= BUSY_THREAD && thread->wants_cpu;
}

/* A batch keeps all its workers at work, and that is its job. */
static bool spins(const hs_jvm_analysis *jvm, const hs_node *node)
{
    const hs_thread *thread = node->thread;
    const hs_worker_pool *pool = node->pool;
    if (spins_on_failure(thread))
        return true;
    /* One that got no processor has had no chance to wait. And some wait for work by spinning. */
    if (thread->cpu_use <= HS_USE_WORKING || thread->cpu_percent < LEAST_WATCHED ||
        hs_is_near_top(thread, HS_ROLE_AWAITS_WORK))
        return false;
    if (thread->cpu_use == HS_USE_REPEATING && thread->cpu_ms >= 1000 * LEAST_TASK_SECONDS &&
        !hs_stack_has_role(thread, HS_ROLE_SHARES_WORK))
        return true;
    double seconds = estimate_task_seconds(node);
    bool is_looping = thread->cpu_use >= HS_USE_LOOPING,
         is_trapped = is_looping && is_in_known_trap(thread);
    bool has_queue = pool && pool->resource && pool->resource->queued > 0;
    if (!is_trapped && hs_stack_has_role(thread, HS_ROLE_SHARES_WORK))
        return false;
    if (!is_trapped && pool && !pool->has_free_worker && !hs_is_event_loop(thread) &&
        (pool->workers.count > 1 || has_queue))
        return is_looping && thread->completed_tasks >= 0 && has_queue &&
               seconds >= jvm->stuck_after;
    if (!is_looping)
        return seconds >= jvm->stuck_after;
    bool has_done_others = pool && thread->completed_tasks != 0;
    return seconds >= (has_done_others && jvm->stuck_after > LEAST_TASK_SECONDS
                           ? LEAST_TASK_SECONDS
                           : LEAST_LOOP_SECONDS);
}

static const char *advice_for(const hs_thread *thread)
{
    thread = hs_working_part(thread);
    if (!thread->is_java)
        return "`hotstack info` shows the heap and the collector, and `hotstack top -m` this "
               "thread's frames.";
    if (hs_stack_has_role(thread, HS_ROLE_MATCHES_PATTERN))
        return "The pattern backtracks without end: remove its nested quantifiers. --values shows "
               "it, and its input.";
    if (hs_is_near_top(thread, HS_ROLE_WALKS_MAP))
        return "If threads share that HashMap or TreeMap without a lock, a race has corrupted it: "
               "use a concurrent map.";
    if (spins_on_failure(thread))
        return "Remove the cause of that exception, and give the retries a limit and a back-off.";
    return "See whether that loop can end: `hotstack record` shows where its time goes, and "
           "--locals its variables.";
}

static void add_queue(hs_jvm_analysis *jvm, const hs_node *node, hs_finding *finding)
{
    if (node && node->pool && node->pool->resource && node->pool->resource->queued > 0) {
        hs_say(jvm, "%" PRId64 " tasks are queued behind it", node->pool->resource->queued);
        hs_add_evidence(jvm, finding);
    }
}

/* Where they are carriers, the virtual threads that they carry are the culprits. */
static hs_thread_set find_carried(hs_jvm_analysis *jvm, const hs_thread_set *threads)
{
    hs_thread_set carried = {0};
    hs_map carriers = {0};
    HS_EACH (thread, *threads)
        if ((*thread)->mounted)
            hs_mark(jvm, &carriers, *thread);
    for (size_t i = 0; carriers.count && i < jvm->threads.count; i++)
        if (hs_is_marked(&carriers, jvm->threads.items[i]->carrier))
            HS_PUSH(&jvm->arena, carried, jvm->threads.items[i]);
    return carried;
}

static void report(hs_jvm_analysis *jvm, const hs_thread_set *threads, double total)
{
    const hs_thread *first = threads->items[0];
    const hs_node *node = hs_node_of(&jvm->graph, first);
    hs_finding finding = {
        .threads = *threads, .culprits = find_carried(jvm, threads), .advice = advice_for(first)};
    const hs_thread_set *culprits = finding.culprits.count ? &finding.culprits : threads;
    hs_say_threads(jvm, threads);
    if (finding.culprits.count) {
        hs_say(jvm, ", carrying ");
        hs_say_threads(jvm, &finding.culprits);
        hs_say(jvm, ",");
    }
    hs_say(jvm, " %s %d%% of a CPU", verb_for(threads), (int)total);
    if (hs_stack_has_role(hs_working_part(first), HS_ROLE_MATCHES_PATTERN))
        hs_say(jvm, " to match a regular expression");
    else if (spins_on_failure(first))
        hs_say(jvm, " in a loop that keeps failing,");
    else if (first->cpu_use >= HS_USE_LOOPING)
        hs_say(jvm, " in what may be an endless loop,");
    hs_say_place(jvm, first);
    hs_say(jvm, "%s", total < BUSY_FAMILY ? ", which is all that it is given" : "");
    hs_say(jvm, "%s",
           !first->is_java && strstr(hs_or_unknown(first->name), "GC")
               ? " for garbage collection: the heap may be too full"
               : "");
    finding.summary = hs_end_sentence(jvm);
    if (first->cpu_ms >= 0)
        hs_say(jvm, "It has used %s of CPU time in all. ",
               hs_duration_text(first->cpu_ms / 1000).text);
    if (spins_on_failure(first))
        hs_say(jvm, "It does not pause between attempts");
    else
        hs_say(jvm, first->cpu_use
                        ? "While it was watched, it did not wait, read, write or finish a task"
                        : "The dump does not show whether it gets anywhere");
    hs_add_evidence(jvm, &finding);
    if (first->cpu_use == HS_USE_REPEATING) {
        hs_say(jvm, "It kept coming back to the same instruction with the same registers");
        hs_add_evidence(jvm, &finding);
    }
    hs_add_failure_evidence(jvm, &finding, spins_on_failure(first) ? first->fails_with : NULL);
    hs_add_request_evidence(jvm, &finding, first->serves);
    hs_add_value_evidence(jvm, &finding, culprits->items[0]->waits_on);
    add_queue(jvm, node, &finding);
    HS_EACH (thread, *culprits)
        hs_account_for(jvm, *thread, &finding);
    if (first->cpu_use && node &&
        (estimate_task_seconds(node) >= jvm->stuck_after ||
         (first->cpu_use == HS_USE_REPEATING && hs_holds_up_queue(node))))
        finding.severity = HS_SEVERITY_CRITICAL;
    hs_add_finding(jvm, finding);
}

static bool has_full_heap(const hs_jvm_analysis *jvm)
{
    HS_EACH (finding, jvm->findings)
        if (finding->resource && finding->resource->kind == HS_HEAP)
            return true;
    return false;
}

/* Compilers are busy whenever a program is young; and where the heap's state is known, that says
 * more than the collector's threads do. */
static bool is_candidate(const hs_jvm_analysis *jvm, const hs_thread *thread)
{
    const hs_resource *heap = hs_vital_sign(jvm->dump, HS_HEAP);
    if (thread->compile_task || strstr(hs_or_unknown(thread->name), "CompilerThre") ||
        hs_is_marked(&jvm->explained, thread))
        return false;
    if (!heap || jvm->dump->source == HS_SOURCE_CORE)
        return true;
    if (!thread->is_java)
        return false;
    const hs_node *node = hs_node_of(&jvm->graph, thread);
    return !has_full_heap(jvm) && spins(jvm, node ? node : &(hs_node){.thread = thread});
}

void hs_detect_cpu(hs_jvm_analysis *jvm)
{
    hs_map earlier = jvm->dumps.items[0] == jvm->dump
                         ? (hs_map){0}
                         : hs_index_threads(&jvm->arena, jvm->dumps.items[0]);
    hs_thread_set busy = {0};
    HS_EACH (thread, jvm->threads)
        if (((*thread)->cpu_use ||
             use_of(*thread, hs_map_get(&earlier, hs_thread_identity(*thread))) >= BUSY_THREAD) &&
            is_candidate(jvm, *thread))
            HS_PUSH(&jvm->arena, busy, *thread);
    hs_groups families = hs_group_threads(&jvm->arena, &busy, hs_key_of_family);
    HS_EACH (family, families) {
        double total = 0;
        HS_EACH (thread, family->members)
            total += use_of(*thread, hs_map_get(&earlier, hs_thread_identity(*thread)));
        const hs_thread *first = family->members.items[0];
        if (total < 1e7 && (total >= BUSY_FAMILY || first->cpu_use || is_starved(first)))
            report(jvm, &family->members, total);
    }
}
