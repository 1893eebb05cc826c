/* Locks whose owners have ended without unlocking them. */
#include "analysis/detectors.h"
#include "analysis/story/story.h"

void hs_detect_orphaned_lock(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles) {
        const hs_node *root = (*trouble)->roots.items[0];
        if (hs_is_open(*trouble) && hs_waits_for_lock(root) &&
            (root->obstacle->status == HS_HOLDER_ENDED ||
             root->obstacle->status == HS_HOLDER_MISSING))
            hs_report_trouble(jvm, *trouble, (hs_finding){0});
    }
}
