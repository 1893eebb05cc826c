#include "analysis/unseen.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/quantities.h"
#include "base/text.h"
#include "model/depth.h"
#include "model/labels.h"
#include "model/owners.h"
#include "model/words.h"

#define START_UP_SECONDS 1.0

/* A management tool does not name the JDK, but its frames do. */
static int release_in_frames(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads) {
        const hs_frame *top = hs_top_java_frame(*thread);
        if (top && top->routine->module_version && top->routine->module &&
            hs_equal(top->routine->module, "java.base"))
            return hs_release_of(top->routine->module_version);
    }
    return 0;
}

static bool runs_continuation(const hs_thread *thread)
{
    const hs_frame *top = hs_top_java_frame(thread);
    return top && hs_equal(top->routine->class_name, "jdk.internal.vm.Continuation");
}

/* Newer JDKs start a helper along with the first virtual thread. Older ones may have only their
 * carriers to show, which look like the workers of any ForkJoinPool. */
static bool may_hide_virtual_threads(const hs_dump *dump)
{
    if (dump->virtual_threads != HS_VIRTUAL_UNKNOWN)
        return dump->virtual_threads == HS_VIRTUAL_LEFT_OUT;
    int release = dump->release ? dump->release : release_in_frames(dump);
    bool may_lack_helper = release >= 21 && release < 24;
    HS_EACH (thread, dump->threads) {
        const char *name = (*thread)->name ? (*thread)->name : "";
        if ((*thread)->mounted || runs_continuation(*thread) ||
            hs_after(name, "VirtualThread-un") ||
            (may_lack_helper && hs_after(name, "ForkJoinPool-")))
            return true;
    }
    return false;
}

/* Pasting, grep, a rotated log and the --thread of release 0.1 all leave threads out unmarked. But
 * every JVM has some of its own that wait, and one that runs. */
bool hs_is_excerpt(const hs_dump *dump)
{
    bool is_text = dump->source == HS_SOURCE_FILE;
    bool says_its_gaps = !is_text && dump->instant >= 0; /* it is ours, and not of release 0.1 */
    if (says_its_gaps || (is_text && dump->was_checked_by_jvm && dump->vm_version))
        return false;
    bool has_runner = false, has_own_names = false, has_vm_thread = false;
    HS_EACH (thread, dump->threads) {
        has_runner |= !(*thread)->state || hs_is_in_state(*thread, "RUNNABLE");
        has_own_names |= (*thread)->number >= 0 || (*thread)->tid; /* JDK 8's jstack -F has none */
        has_vm_thread |= !(*thread)->is_java;
    }
    bool lacks_head = is_text && dump->was_checked_by_jvm && has_vm_thread;
    return has_own_names &&
           (lacks_head || !has_runner || !hs_thread_named(dump, HS_REFERENCE_HANDLER) ||
            !(hs_thread_named(dump, "Finalizer") || hs_thread_named(dump, "Common-Cleaner")));
}

static bool lists_held_monitor(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        for (size_t i = 0; i < frame->lock_count; i++)
            if (hs_locks_of(frame)[i].role == HS_LOCK_HELD && hs_locks_of(frame)[i].object.address)
                return true;
    return false;
}

/* The JVM's report of deadlocks follows its last line, where a paste may well end; so in saved text
 * the lock lines must agree with its silence. One monitor may be between two owners. */
static bool has_lost_monitors(const hs_jvm_analysis *jvm)
{
    if (jvm->dump->source != HS_SOURCE_FILE)
        return false;
    const hs_thread *first = NULL;
    bool has_held = false;
    HS_EACH (item, jvm->threads) {
        const hs_thread *thread = *item;
        has_held = has_held || lists_held_monitor(thread);
        if (!hs_is_in_state(thread, "BLOCKED") || thread->wait.owner)
            continue;
        uint64_t monitor = thread->wait.object.address;
        if (first && (!monitor || monitor != first->wait.object.address))
            return true;
        first = thread;
    }
    return first && !has_held;
}

/* Why an absence of deadlocks proves nothing here, or NULL if it does. */
static const char *find_blind_spot(const hs_jvm_analysis *jvm)
{
    const hs_dump *dump = jvm->dump;
    if (!dump->knows_waits && !dump->was_checked_by_jvm && !dump->has_lock_data)
        return "the input has no lock data. Take a dump with `hotstack -l` or `jstack -l`";
    if (dump->has_gaps)
        return HS_UNNAMED_GAP;
    if (hs_is_excerpt(dump))
        return "the input has only some of the JVM's threads";
    if (may_hide_virtual_threads(dump))
        return "the JVM may have virtual threads, which the input does not show. Take a dump with "
               "`hotstack --virtual`";
    if (has_lost_monitors(jvm))
        return "threads are blocked, and the input does not say who holds their monitors";
    HS_EACH (item, jvm->threads) {
        const hs_thread *thread = *item;
        if (!thread->wait.owner && !thread->wait.ended_owner &&
            thread->wait.kind == HS_WAIT_SYNCHRONIZER && !thread->waits_on &&
            hs_is_shared_lock_class(thread->wait.object.class_name))
            return "threads wait for a lock whose readers leave no record of their hold";
        bool is_checked = dump->knows_waits || (dump->was_checked_by_jvm && !thread->is_virtual);
        if (!is_checked && !thread->wait.owner && !thread->has_synchronizers &&
            !hs_awaits_work(thread) &&
            (hs_activity_of(thread) == HS_LOCKING ||
             hs_stack_has_role(thread, HS_ROLE_TAKES_LOCK)) &&
            !hs_stack_has_role(thread, HS_ROLE_AWAITS_CONDITION))
            return "the input does not say who holds some of the locks that threads wait for";
    }
    return NULL;
}

#define add_unseen(jvm, ...)                                                                       \
    HS_PUSH(&(jvm)->arena, (jvm)->unseen, hs_arena_format(&(jvm)->arena, __VA_ARGS__))

static void add_broken_stacks(hs_jvm_analysis *jvm)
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

/* A witness sleeps from the start on, unless a stop has woken it. Without any, all threads stand
 * in. */
static double time_since_stop(const hs_jvm_analysis *jvm)
{
    const hs_thread *handler = hs_thread_named(jvm->dump, HS_REFERENCE_HANDLER);
    double of_all = HS_UNKNOWN, of_witnesses = HS_UNKNOWN;
    HS_EACH (thread, jvm->dump->threads) {
        double slept = (*thread)->still_seconds;
        of_all = slept > of_all ? slept : of_all;
        if (hs_is_stop_witness((*thread)->name) && slept > of_witnesses)
            of_witnesses = slept;
    }
    double longest = of_witnesses > 0 ? of_witnesses : of_all;
    return handler && longest < handler->elapsed_seconds - START_UP_SECONDS ? longest : HS_UNKNOWN;
}

static void add_undated_waits(hs_jvm_analysis *jvm)
{
    double horizon = time_since_stop(jvm);
    size_t undated = 0, cut_short = 0;
    HS_EACH (item, jvm->graph.nodes) {
        const hs_node *node = *item;
        if (!node->is_suspect || hs_is_marked(&jvm->explained, node->thread) || hs_has_moved(node))
            continue;
        undated += node->waited < 0;
        cut_short += horizon > 0 && node->waited >= horizon - HS_STILL_SECONDS &&
                     node->waited < jvm->stuck_after;
    }
    if (undated)
        add_unseen(jvm,
                   "the age of %zu wait%s is unknown: one dump does not show for how long a thread "
                   "has waited. Analyze the running JVM, or a series",
                   undated, undated == 1 ? "" : "s");
    if (cut_short)
        add_unseen(
            jvm,
            "the age of %zu wait%s is known only for the last %s: the kernel does not say more, or "
            "threads were stopped then, as by -m or a debugger. Try again in %s",
            cut_short, cut_short == 1 ? "" : "s", hs_duration_text(horizon).text,
            hs_duration_text(jvm->stuck_after - horizon > 1 ? jvm->stuck_after - horizon : 1).text);
}

static void add_long_polls(hs_jvm_analysis *jvm)
{
    size_t count = 0;
    HS_EACH (node, jvm->graph.nodes)
        count += (*node)->may_be_long_poll && (*node)->waited >= jvm->stuck_after &&
                 !hs_is_marked(&jvm->explained, (*node)->thread);
    if (count)
        add_unseen(jvm,
                   "%zu long wait%s within a timeout, as in a long poll. If nothing here polls, it "
                   "is a hang: see the threads below",
                   count, count == 1 ? " is" : "s are");
}

/* Waiters that have just timed out and tried again look like those of a pool that is only busy. If
 * one moves while it is looked at, its pool's counts are not read, and it is listed apart. */
static void add_full_pools(hs_jvm_analysis *jvm)
{
    size_t count = 0;
    HS_EACH (item, jvm->graph.obstacles) {
        const hs_obstacle *pool = *item;
        if (pool->kind == HS_POOL && !pool->next && pool->waiters.count &&
            !(pool->resource && hs_has_room(pool->resource)) &&
            !hs_is_marked(&jvm->explained, pool->waiters.items[0]->thread))
            count += pool->waiters.count;
    }
    if (count >= HS_MANY_WAITERS)
        add_unseen(jvm,
                   "%zu threads wait at a pool whose holders were not found. It is busy, or "
                   "its connections have leaked and the waiters time out: try again",
                   count);
}

static void add_undated_connections(hs_jvm_analysis *jvm)
{
    HS_EACH (port, jvm->dump->vital_signs)
        if (port->kind == HS_PORT && port->silence < 0)
            add_unseen(jvm,
                       "connections wait to be accepted or read on port %s, and the kernel does "
                       "not say for how long. That takes its module tcp_diag, and CAP_SYS_ADMIN "
                       "for another network namespace",
                       hs_or_unknown(port->name));
}

void hs_find_unseen(hs_jvm_analysis *jvm)
{
    HS_EACH (gap, jvm->dump->gaps)
        HS_PUSH(&jvm->arena, jvm->unseen, *gap);
    HS_EACH (omission, jvm->dump->omissions)
        HS_PUSH(&jvm->arena, jvm->unseen, *omission);
    add_broken_stacks(jvm);
    add_undated_waits(jvm);
    add_long_polls(jvm);
    add_full_pools(jvm);
    add_undated_connections(jvm);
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
