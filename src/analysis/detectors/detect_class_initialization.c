/* Threads that wait for a class initializer. They read RUNNABLE, and the JVM reports no deadlock.
 */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/owners.h"

static const char *awaited_class(const hs_thread *thread)
{
    const hs_lock *lock = hs_awaited_lock(thread);
    return lock && lock->role == HS_LOCK_CLASS_INITIALIZATION ? lock->object.class_name : NULL;
}

/* Where the class goes unnamed, the header gives the wait away: it contradicts the state. */
static bool awaits_class(const hs_dump *dump, const hs_thread *thread)
{
    const hs_frame *top = hs_top_java_frame(thread);
    if (awaited_class(thread))
        return true;
    if (!top || !thread->status || !hs_is_in_state(thread, "RUNNABLE") ||
        hs_equal(top->routine->class_name, "java.lang.Object"))
        return false;
    if (hs_equal(thread->status, "in Object.wait()"))
        return true;
    /* Some releases wait on a lock of the VM's, as does a thread that allocates. Their own dumps
     * name the class. */
    const char *name = top->routine->name;
    return dump->release > 17 && !dump->was_checked_by_jvm && thread->cpu_percent <= 0 &&
           hs_equal(thread->status, "waiting on condition") &&
           (!top->routine->is_native_method || hs_after(name, "forName") ||
            hs_after(name, "ensureClassInitialized"));
}

typedef struct {
    hs_map by_name;
    bool has_unnamed; /* some waiter's class is not known, so any initializer may be the one */
} awaited_classes;

static const hs_frame *initializer_of(const hs_thread *thread, const awaited_classes *awaited)
{
    HS_EACH (frame, thread->frames) {
        const hs_routine *routine = frame->routine;
        if (routine->class_name && hs_equal(routine->name, "<clinit>") &&
            (awaited->has_unnamed ||
             hs_map_get(&awaited->by_name, hs_hash_text(HS_HASH_START, routine->class_name))))
            return frame;
    }
    return NULL;
}

static void note_awaited(hs_arena *arena, awaited_classes *awaited, const char *class_name)
{
    awaited->has_unnamed |= !class_name;
    if (class_name)
        hs_map_put(arena, &awaited->by_name, hs_hash_text(HS_HASH_START, class_name), awaited);
}

/* It waits for one of the waiters: by a lock, or by joining what it started. */
static bool is_stuck(const hs_jvm_analysis *jvm, const hs_thread *thread)
{
    const hs_thread *owner = thread->wait.owner;
    return awaits_class(jvm->dump, thread) || (owner && awaits_class(jvm->dump, owner));
}

void hs_detect_class_initialization(hs_jvm_analysis *jvm)
{
    hs_thread_set waiters = {0}, initializers = {0};
    awaited_classes awaited = {0};
    HS_EACH (thread, jvm->threads)
        if (awaits_class(jvm->dump, *thread) && HS_PUSH(&jvm->arena, waiters, *thread))
            note_awaited(&jvm->arena, &awaited, awaited_class(*thread));
    hs_finding finding = {0};
    bool all_stuck = true, all_waiting = true;
    HS_EACH (thread, jvm->threads) {
        const hs_frame *frame = waiters.count ? initializer_of(*thread, &awaited) : NULL;
        if (!frame || !HS_PUSH(&jvm->arena, initializers, *thread))
            continue;
        HS_PUSH(&jvm->arena, finding.threads, *thread);
        finding.frame = finding.frame ? finding.frame : frame;
        all_stuck &= is_stuck(jvm, *thread);
        all_waiting &= is_stuck(jvm, *thread) || (hs_is_in_state(*thread, "WAITING") &&
                                                  hs_activity_of(*thread) == HS_WAITING);
    }
    HS_EACH (thread, waiters)
        if (!initializer_of(*thread, &awaited))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    if (!finding.frame || finding.threads.count < 2 ||
        (!all_waiting && waiters.count < HS_MANY_WAITERS))
        return;
    /* One initializer cannot wait for a class unless another runs. */
    if (initializers.count == 1 && awaits_class(jvm->dump, initializers.items[0]))
        return;
    size_t behind = finding.threads.count - initializers.count;
    if (all_stuck) {
        hs_say_threads(jvm, &initializers);
        hs_say(jvm,
               " %s in a class-initialization deadlock, in the initializer of %s: the state reads "
               "RUNNABLE, but it will never end",
               initializers.count == 1 ? "is" : "are", finding.frame->routine->class_name);
        finding.chain = initializers;
    } else {
        hs_say(jvm, "%zu thread%s, though RUNNABLE, wait%s for the initialization of class %s by ",
               behind, hs_plural(behind), behind == 1 ? "s" : "",
               finding.frame->routine->class_name);
        hs_say_thread(jvm, initializers.items[0]);
        hs_say(jvm, ", which ");
        hs_say_doing(jvm, initializers.items[0]);
        hs_say(jvm, "%s", all_waiting ? ": a deadlock, if it waits for them" : "");
    }
    hs_add_finding(jvm, finding);
}
