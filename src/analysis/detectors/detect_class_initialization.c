/* Threads that wait for a class initializer. They read RUNNABLE, and the JVM reports no deadlock.
 */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/story/story.h"

static void add_once(hs_jvm_analysis *jvm, hs_map *listed, const hs_thread *thread,
                     hs_finding *finding)
{
    if (!hs_is_marked(listed, thread) && HS_PUSH(&jvm->arena, finding->threads, thread))
        hs_mark(jvm, listed, thread);
}

static void report(hs_jvm_analysis *jvm, hs_trouble *trouble)
{
    hs_finding finding = {0};
    hs_map listed = {0}, initializers = {0};
    HS_EACH_MEMBER(node, trouble)
    if (node->kind == HS_CLASS && hs_next_node(node))
        hs_mark(jvm, &initializers, hs_next_node(node)->thread);
    HS_EACH_MEMBER(node, trouble)
    if (hs_is_marked(&initializers, node->thread)) {
        add_once(jvm, &listed, node->thread, &finding);
        finding.frame = finding.frame || !trouble->is_cycle ? finding.frame
                                                            : hs_initializer_frame(node->thread);
    }
    if (!finding.threads.count)
        return;
    HS_EACH_MEMBER(node, trouble)
    if (node->kind == HS_CLASS)
        add_once(jvm, &listed, node->thread, &finding);
    if (trouble->is_cycle)
        hs_say(jvm, "A class-initialization deadlock, though the state reads RUNNABLE: ");
    else
        finding.advice = "Keep static initializers short: one that waits for another thread "
                         "deadlocks if that needs its class.";
    hs_report_trouble(jvm, trouble, finding);
}

void hs_detect_class_initialization(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles)
        if (hs_is_open(*trouble))
            report(jvm, *trouble);
}
