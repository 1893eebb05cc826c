#include "analysis/summary.h"

#include "analysis/activity.h"
#include "model/labels.h"

void hs_say_thread(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    bool has_name = thread->name && *thread->name;
    if (has_name)
        hs_say(jvm, "\"");
    else
        hs_say(jvm, "%sthread ", thread->is_virtual ? "virtual " : "");
    hs_add_thread_label(&jvm->sentence, thread);
    if (has_name)
        hs_say(jvm, "\"");
}

void hs_say_threads(hs_jvm_analysis *jvm, const hs_thread_set *threads)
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

void hs_say_place(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    const hs_frame *frame = hs_significant_frame(thread);
    if (frame) {
        hs_say(jvm, " in ");
        hs_add_routine_label(&jvm->sentence, frame->routine);
    }
}

void hs_say_doing(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    hs_say(jvm, "is %s", hs_activity_phrase(hs_activity_of(thread)));
    hs_say_place(jvm, thread);
}

/* By rank, then the larger first, then as they were found: 8, 28 and 28 bits. */
static uint64_t order_of(const hs_finding *finding, size_t index)
{
    uint64_t most = (1 << 28) - 1;
    uint64_t size = finding->threads.count < most ? finding->threads.count : most;
    return (uint64_t)finding->detector->rank << 56 | (most - size) << 28 | (index & most);
}

void hs_add_finding(hs_jvm_analysis *jvm, hs_finding finding)
{
    hs_say(jvm, ".");
    finding.summary = hs_arena_string(&jvm->arena, hs_buffer_text(&jvm->sentence));
    hs_buffer_truncate(&jvm->sentence, 0);
    if (!finding.threads.count)
        return;
    if (!finding.culprit)
        finding.culprit = finding.chain.count ? finding.chain.items[finding.chain.count - 1]
                                              : finding.threads.items[0];
    if (!finding.frame)
        finding.frame = hs_significant_frame(finding.culprit);
    finding.detector = jvm->detector;
    finding.order = order_of(&finding, jvm->findings.count);
    HS_EACH (thread, finding.threads)
        hs_mark(jvm, &jvm->explained, *thread);
    HS_EACH (thread, finding.chain)
        hs_mark(jvm, &jvm->explained, *thread);
    HS_PUSH(&jvm->arena, jvm->findings, finding);
}
