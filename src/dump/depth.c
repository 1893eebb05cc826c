#include "dump/depth.h"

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

/* What the VM and its launcher start a thread in, or call on the main thread. */
static bool may_be_root(const hs_routine *routine)
{
    return hs_equal(routine->name, "run") || hs_equal(routine->name, "main") ||
           hs_equal(routine->name, "<clinit>") || hs_after(routine->class_name, "sun.launcher.") ||
           hs_after(routine->class_name, "sun.instrument.") ||
           hs_equal(routine->class_name, "java.lang.Shutdown") ||
           hs_equal(routine->class_name, "java.lang.Thread") ||
           hs_equal(routine->class_name, "jdk.internal.vm.Continuation");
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
    return depth + (callee && !may_be_root(callee));
}

/* A whole stack of just that depth cannot be told apart: even Thread.run may have a caller. */
static void mark_if_cut(hs_thread *thread, size_t limit)
{
    if (thread && outermost(thread) && !hs_end_is_failure(thread->end))
        thread->end = limit && estimate_depth(thread) >= limit ? HS_END_DEPTH_LIMIT : HS_END_ROOT;
}

void hs_mark_cut_stacks(hs_dump *dump, size_t limit)
{
    HS_EACH (thread, dump->threads) {
        mark_if_cut(*thread, limit);
        mark_if_cut((*thread)->mounted, limit);
    }
}

size_t hs_infer_depth_limit(const hs_dump *dump)
{
    size_t deepest = 0;
    bool is_cut = false;
    HS_EACH (item, dump->threads)
        for (const hs_thread *thread = *item; thread; thread = thread->mounted) {
            const hs_routine *root = thread->frames.count < deepest ? NULL : outermost(thread);
            if (!root || hs_end_is_failure(thread->end))
                continue;
            is_cut = (is_cut && thread->frames.count == deepest) || !may_be_root(root);
            deepest = thread->frames.count;
        }
    /* Among short stacks, only a whole JVM's tell anything: an excerpt may be cut by hand. */
    is_cut &= deepest >= SHORT_STACK || hs_reference_handler(dump);
    return is_cut || deepest == DEFAULT_LIMIT ? deepest : 0;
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
