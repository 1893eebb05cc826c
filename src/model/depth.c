#include "model/depth.h"

#include "base/text.h"

#define DEFAULT_LIMIT 1024
#define SHORT_STACK 16

static const hs_routine *outermost(const hs_thread *thread)
{
    for (size_t i = thread->frames.count; i-- > 0;)
        if (thread->frames.items[i].kind != HS_FRAME_NATIVE)
            return thread->frames.items[i].routine;
    return NULL;
}

static size_t count_java_frames(const hs_thread *thread)
{
    size_t count = 0;
    HS_EACH (frame, thread->frames)
        count += frame->kind != HS_FRAME_NATIVE;
    return count;
}

static size_t count_frames_of(const hs_thread *thread, const hs_routine *routine)
{
    size_t count = 0;
    HS_EACH (frame, thread->frames)
        count += frame->routine->class_name && hs_equal(frame->routine->name, routine->name) &&
                 hs_equal(frame->routine->class_name, routine->class_name);
    return count;
}

/* The VM starts a thread in Thread.run or an override of it, and the launcher calls a few things on
 * the main thread. The VM's own service threads call what they like. */
static bool may_be_root(const hs_thread *thread, const hs_routine *routine)
{
    static const char *const callers[] = {"Attach Listener", "Signal Dispatcher", "Service Thread",
                                          "Notification Thread", "DestroyJavaVM"};
    static const char *const classes[] = {"sun.launcher.", "sun.instrument.", "jdk.internal.vm."};
    const char *class_name = routine->class_name;
    for (size_t i = 0; i < HS_COUNT(callers); i++)
        if (thread->name && hs_equal(thread->name, callers[i]))
            return true;
    for (size_t i = 0; i < HS_COUNT(classes); i++)
        if (hs_after(class_name, classes[i]))
            return true;
    if (!hs_equal(routine->name, "run"))
        return hs_equal(routine->name, "main") || hs_equal(routine->name, "<clinit>") ||
               hs_equal(class_name, "java.lang.Thread");
    bool is_task =
        strstr(class_name, "$$Lambda") ||
        (hs_after(class_name, "java.util.concurrent.") && !strstr(class_name, "WorkerThread"));
    return !is_task && count_frames_of(thread, routine) == 1;
}

/* The VM counts each call from itself or from native code as a frame, which it does not print. */
static size_t estimate_depth(const hs_thread *thread)
{
    size_t depth = 0;
    const hs_routine *callee = NULL;
    HS_EACH (frame, thread->frames) {
        if (frame->kind == HS_FRAME_NATIVE)
            continue;
        depth++;
        depth += callee && (frame->routine->is_native_method || hs_equal(callee->name, "<clinit>"));
        callee = frame->routine;
    }
    return depth + (callee && !may_be_root(thread, callee));
}

/* A whole stack of just that depth cannot be told apart: even Thread.run may have a caller. */
static void mark_if_cut(hs_thread *thread, size_t limit)
{
    if (outermost(thread) && !hs_end_is_failure(thread->end))
        thread->end = limit && estimate_depth(thread) >= limit ? HS_END_DEPTH_LIMIT : HS_END_ROOT;
}

void hs_mark_cut_stacks(hs_dump *dump, size_t limit)
{
    HS_EACH (item, dump->threads)
        for (hs_thread *thread = *item; thread; thread = thread->mounted)
            mark_if_cut(thread, limit);
}

size_t hs_infer_depth_limit(const hs_dump *dump)
{
    size_t deepest = 0;
    bool is_cut = false;
    HS_EACH (item, dump->threads)
        for (const hs_thread *thread = *item; thread; thread = thread->mounted) {
            size_t depth = thread->frames.count < deepest ? 0 : count_java_frames(thread);
            const hs_routine *root = depth < deepest ? NULL : outermost(thread);
            if (!root || hs_end_is_failure(thread->end))
                continue;
            is_cut = (is_cut && depth == deepest) || !may_be_root(thread, root);
            deepest = depth;
        }
    /* Among short stacks, only a whole JVM's tell anything: an excerpt may be cut by hand. */
    is_cut &= deepest >= SHORT_STACK || hs_thread_named(dump, HS_REFERENCE_HANDLER);
    return is_cut || deepest == DEFAULT_LIMIT ? deepest : 0;
}

size_t hs_unapparent_depth_limit(const hs_dump *dump)
{
    size_t limit = 0;
    HS_EACH (item, dump->threads)
        for (const hs_thread *thread = *item; thread; thread = thread->mounted)
            if (thread->end == HS_END_DEPTH_LIMIT && count_java_frames(thread) > limit)
                limit = count_java_frames(thread);
    return limit && !hs_infer_depth_limit(dump) ? limit : 0;
}

size_t hs_count_cut_stacks(const hs_dump *dump)
{
    size_t count = 0;
    HS_EACH (thread, dump->threads)
        count += hs_thread_worst_end(*thread) == HS_END_DEPTH_LIMIT;
    return count;
}

void hs_note_cut_stacks(hs_dump *dump)
{
    size_t count = hs_count_cut_stacks(dump);
    if (count)
        hs_dump_add_note(dump,
                         "%zu stack%s cut at -XX:MaxJavaStackTraceDepth, as in the JVM's own dump",
                         count, count == 1 ? " is" : "s are");
}
