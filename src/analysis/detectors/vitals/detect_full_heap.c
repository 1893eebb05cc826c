/* A heap that is full, or a collector that is kept at work for another reason. */
#include "analysis/detectors.h"
#include "base/quantities.h"
#include "base/text.h"
#include "model/labels.h"

/* Shares of the time, and of the heap. The Parallel collector gives up with three quarters in use.
 */
#define OVERWHELMED 0.5
#define MOSTLY_LIVE 0.6
#define FULL 0.75
#define BRIMFUL 0.9

static bool is_full(const hs_resource *heap)
{
    double limit = (double)heap->limit;
    if (heap->limit <= 0)
        return false;
    if (heap->live < 0) /* garbage counts too */
        return (double)heap->used >= FULL * limit &&
               (heap->share >= OVERWHELMED || heap->failures > 0);
    /* Amid one full collection after another, a search may well reach too little. */
    if ((double)heap->used >= BRIMFUL * limit &&
        heap->share >= (heap->failures > 0 ? OVERWHELMED : BRIMFUL))
        return true;
    if (heap->share >= HS_BUSY_COLLECTOR)
        return (double)heap->live >= MOSTLY_LIVE * limit;
    return (double)heap->live >= (heap->failures > 0 ? MOSTLY_LIVE : BRIMFUL) * limit;
}

static void say_share(hs_jvm_analysis *jvm, const hs_resource *heap)
{
    hs_say(jvm, "the %s garbage collector takes %s of the time that the JVM is given",
           hs_or_unknown(heap->name), hs_share_text(heap->share, 1).text);
}

static void report_full(hs_jvm_analysis *jvm, const hs_resource *heap, hs_finding *finding)
{
    hs_say(jvm, "The heap is full: %s of %s are in use", hs_size_text(heap->used).text,
           hs_size_text(heap->limit).text);
    if (heap->share >= HS_BUSY_COLLECTOR) {
        hs_say(jvm, ", and ");
        say_share(jvm, heap);
    }
    finding->summary = hs_end_sentence(jvm);
    /* An error that was thrown long ago may have been for one huge request. */
    bool has_recovered = heap->share >= 0 && heap->share < HS_BUSY_COLLECTOR &&
                         (double)heap->live < FULL * (double)heap->limit;
    finding->is_proven = (double)heap->live >= MOSTLY_LIVE * (double)heap->limit && !has_recovered;
    finding->severity = has_recovered ? HS_SEVERITY_WARNING : HS_SEVERITY_CRITICAL;
    finding->advice = "Bound or clear what keeps these objects; if they are all needed, raise "
                      "-Xmx. `hotstack histo` shows more.";
    hs_add_facts(jvm, finding, heap);
    if (heap->live >= 0) {
        hs_say(jvm, "%s of it can be reached, so no collection frees that",
               hs_size_text(heap->live).text);
        hs_add_evidence(jvm, finding);
    }
    if (heap->failures > 0) {
        hs_say(jvm, "The JVM has thrown OutOfMemoryError %" PRId64 " time%s", heap->failures,
               hs_plural((size_t)heap->failures));
        hs_add_evidence(jvm, finding);
    }
}

static bool asks_for_collection(const hs_thread *thread)
{
    const hs_frame *top = hs_top_java_frame(thread);
    return top && hs_equal(top->routine->class_name, "java.lang.Runtime") &&
           hs_equal(top->routine->name, "gc");
}

void hs_detect_full_heap(hs_jvm_analysis *jvm)
{
    const hs_resource *heap = hs_vital_sign(jvm->dump, HS_HEAP);
    if (!heap || heap->used < 0)
        return;
    hs_finding finding = {.severity = HS_SEVERITY_CRITICAL, .resource = heap};
    if (is_full(heap)) {
        report_full(jvm, heap, &finding);
        hs_add_finding(jvm, finding);
        return;
    }
    HS_EACH (thread, jvm->threads)
        if (asks_for_collection(*thread))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    /* The JDK itself asks for collections when direct memory runs out. */
    const hs_resource *direct = hs_vital_sign(jvm->dump, HS_DIRECT_MEMORY);
    if (heap->share < HS_BUSY_COLLECTOR || (direct && hs_is_near_limit(direct)) ||
        !(finding.threads.count || (heap->state && hs_equal(heap->state, "System.gc()"))))
        return;
    hs_say(jvm, "Calls of System.gc() stop the JVM again and again: ");
    say_share(jvm, heap);
    finding.summary = hs_end_sentence(jvm);
    finding.cause = "explicit_gc";
    finding.advice = "Remove the call, or start the JVM with -XX:+ExplicitGCInvokesConcurrent.";
    hs_say(jvm, "The heap is not full: %s of %s are in use", hs_size_text(heap->used).text,
           hs_size_text(heap->limit > 0 ? heap->limit : 0).text);
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}
