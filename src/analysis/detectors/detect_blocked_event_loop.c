/* Event loops that are held up, and all their channels with them. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/key_frames.h"
#include "analysis/story/story.h"

static bool is_event_loop(const hs_node *node)
{
    return node->is_suspect && hs_is_event_loop(node->thread);
}

void hs_detect_blocked_event_loop(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles) {
        if (!hs_is_open(*trouble))
            continue;
        hs_finding finding = {
            .threads = hs_members_that(jvm, *trouble, is_event_loop),
            .advice = "An event loop must never block: hand this call to another executor."};
        if (!finding.threads.count)
            continue;
        finding.frame = hs_application_frame(finding.threads.items[0], jvm->application);
        hs_say(jvm, finding.threads.count == 1 ? "An event loop is blocked: "
                                               : "Event loops are blocked: ");
        hs_report_trouble(jvm, *trouble, finding);
    }
}
