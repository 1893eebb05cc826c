/* Putting a finding into words, and adding it to its case. */
#include "analysis/activity.h"
#include "analysis/analysis.h"
#include "model/labels.h"

void hs_mark(hs_case *jvm, hs_map *set, const hs_thread *thread)
{
    hs_map_put(&jvm->arena, set, (uintptr_t)thread, jvm);
}

void hs_say_thread(hs_case *jvm, const hs_thread *thread)
{
    const char *quote = thread->name && *thread->name ? "\"" : "";
    hs_say(jvm, "%s", *quote ? quote : thread->is_virtual ? "virtual thread " : "thread ");
    hs_add_thread_label(&jvm->sentence, thread);
    hs_say(jvm, "%s", quote);
}

void hs_say_threads(hs_case *jvm, const hs_thread_set *threads)
{
    if (threads->count > 2) {
        hs_say(jvm, "%zu threads", threads->count);
        return;
    }
    HS_EACH (thread, *threads) {
        hs_say(jvm, "%s", thread == threads->items ? "" : " and ");
        hs_say_thread(jvm, *thread);
    }
}

void hs_say_place(hs_case *jvm, const hs_thread *thread)
{
    const hs_frame *frame = hs_telling_frame(thread);
    if (frame) {
        hs_say(jvm, " in ");
        hs_add_routine_label(&jvm->sentence, frame->routine);
    }
}

void hs_say_doing(hs_case *jvm, const hs_thread *thread)
{
    hs_say(jvm, "is %s", hs_activity_phrase(hs_activity_of(thread)));
    hs_say_place(jvm, thread);
}

void hs_add_finding(hs_case *jvm, hs_finding finding)
{
    hs_say(jvm, ".");
    finding.summary = hs_arena_string(&jvm->arena, hs_buffer_text(&jvm->sentence));
    hs_buffer_truncate(&jvm->sentence, 0);
    if (!finding.threads.count)
        return;
    if (!finding.frame)
        finding.frame = hs_telling_frame(finding.chain.count && finding.type != HS_FINDING_DEADLOCK
                                             ? finding.chain.items[finding.chain.count - 1]
                                             : finding.threads.items[0]);
    /* By kind, then the larger first, then as they were found. */
    uint64_t most = (1 << 28) - 1,
             size = finding.threads.count < most ? finding.threads.count : most;
    finding.rank =
        (uint64_t)finding.type << 56 | (most - size) << 28 | (jvm->findings.count & most);
    HS_EACH (thread, finding.threads)
        hs_mark(jvm, &jvm->explained, *thread);
    HS_EACH (thread, finding.chain)
        hs_mark(jvm, &jvm->explained, *thread);
    HS_PUSH(&jvm->arena, jvm->findings, finding);
}
