/* Threads that burn CPU. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "model/labels.h"

/* In percent of one processor. Threads of one family count together, since they may share it. */
#define BUSY_THREAD 5
#define BUSY_FAMILY 30
#define LEAST_LIFETIME_CPU_MS 300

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

void hs_detect_cpu(hs_jvm_analysis *jvm)
{
    hs_map earlier = jvm->dumps.items[0] == jvm->dump
                         ? (hs_map){0}
                         : hs_index_threads(&jvm->arena, jvm->dumps.items[0]);
    hs_thread_set busy = {0};
    /* Compilers are busy whenever a program is young. */
    HS_EACH (thread, jvm->threads)
        if (!(*thread)->compile_task && !strstr(hs_or_unknown((*thread)->name), "CompilerThre") &&
            !hs_is_marked(&jvm->explained, *thread) &&
            use_of(*thread, hs_map_get(&earlier, hs_thread_identity(*thread))) >= BUSY_THREAD)
            HS_PUSH(&jvm->arena, busy, *thread);
    hs_groups families = hs_group_threads(&jvm->arena, &busy, hs_key_of_family);
    HS_EACH (family, families) {
        double total = 0;
        HS_EACH (thread, family->members)
            total += use_of(*thread, hs_map_get(&earlier, hs_thread_identity(*thread)));
        const hs_thread *first = family->members.items[0];
        bool gets_little = total < BUSY_FAMILY;
        if (!(total < 1e7) || (gets_little && !is_starved(first)))
            continue;
        hs_say_threads(jvm, &family->members);
        hs_say(jvm, " %s %d%% of a CPU", verb_for(&family->members), (int)total);
        hs_say_place(jvm, first);
        hs_say(jvm, "%s", gets_little ? ", which is all that it is given" : "");
        hs_say(jvm, "%s",
               !first->is_java && strstr(hs_or_unknown(first->name), "GC")
                   ? " for garbage collection: the heap may be too full"
                   : "");
        hs_add_finding(jvm, (hs_finding){.threads = family->members});
    }
}
