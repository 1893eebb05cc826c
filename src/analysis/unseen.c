/* What the input does not show. "No findings" is said only of a JVM that was read whole. */
#include "analysis/activity.h"
#include "analysis/analysis.h"
#include "base/text.h"
#include "dump/depth.h"
#include "dump/owners.h"
#include "dump/words.h"

/* The JDK starts its helper thread along with the first virtual thread. */
static bool hides_virtual_threads(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (!dump->lists_virtual_threads &&
            ((*thread)->mounted ||
             ((*thread)->name && hs_after((*thread)->name, "VirtualThread-un"))))
            return true;
    return false;
}

/* Why an absence of deadlocks proves nothing here, or NULL if it does. */
static const char *find_blind_spot(const hs_case *jvm)
{
    const hs_dump *dump = jvm->dump;
    if (!dump->knows_waits && !dump->has_verdict && !dump->has_lock_data)
        return "the input has no lock data. Take a dump with `hotstack -l` or `jstack -l`";
    if (dump->has_gaps)
        return HS_UNNAMED_GAP;
    if (hides_virtual_threads(dump))
        return "the JVM has virtual threads, which the input does not show. Take a dump with "
               "`hotstack --virtual`";
    HS_EACH (item, jvm->threads) {
        const hs_thread *thread = *item;
        if (!thread->wait.owner && !thread->wait.ended_owner &&
            thread->wait.kind == HS_WAIT_SYNCHRONIZER &&
            hs_is_shared_lock_class(thread->wait.object.class_name))
            return "threads wait for a lock whose readers leave no record of their hold";
        bool is_checked = dump->knows_waits || (dump->has_verdict && !thread->is_virtual);
        if (!is_checked && !thread->wait.owner && !thread->has_synchronizers &&
            !hs_awaits_work(thread) &&
            (hs_activity_of(thread) == HS_LOCKING ||
             hs_has_frame(thread, "ReentrantLock", "lock") ||
             hs_has_frame(thread, "$WriteLock", "lock")) &&
            !hs_has_frame(thread, "$ConditionObject", "await"))
            return "the input does not say who holds some of the locks that threads wait for";
    }
    return NULL;
}

#define add_unseen(jvm, ...)                                                                       \
    HS_PUSH(&(jvm)->arena, (jvm)->unseen, hs_arena_format(&(jvm)->arena, __VA_ARGS__))

static void add_broken_stacks(hs_case *jvm)
{
    size_t broken = 0, cut = hs_count_cut_stacks(jvm->dump);
    const hs_thread *first = NULL;
    HS_EACH (thread, jvm->threads)
        if (hs_end_is_failure(hs_thread_worst_end(*thread)) && broken++ == 0)
            first = *thread;
    if (first)
        add_unseen(jvm, "%zu stack%s incomplete; for the first, %s", broken,
                   broken == 1 ? " is" : "s are", hs_end_words(hs_thread_worst_end(first)).phrase);
    if (cut)
        add_unseen(jvm,
                   "the outer frames of %zu stack%s are cut off, by -XX:MaxJavaStackTraceDepth or "
                   "by the tool that took the dump",
                   cut, cut == 1 ? "" : "s");
}

void hs_find_unseen(hs_case *jvm)
{
    HS_EACH (gap, jvm->dump->gaps)
        HS_PUSH(&jvm->arena, jvm->unseen, *gap);
    add_broken_stacks(jvm);
    if (jvm->dumps.items[jvm->dumps.count - 1] != jvm->dump)
        add_unseen(jvm, "the latest dump is partial, so this is about an earlier one");
    const char *reason = find_blind_spot(jvm);
    if (!reason)
        return;
    jvm->blind_spot =
        hs_arena_format(&jvm->arena, "Deadlocks%s: cannot tell, because %s.",
                        jvm->dump->deadlocks.count ? " other than these" : "", reason);
    HS_PUSH(&jvm->arena, jvm->unseen, jvm->blind_spot);
}
