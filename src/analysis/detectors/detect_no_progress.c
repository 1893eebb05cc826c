/* Threads that are stuck in any other way. */
#include "analysis/detectors.h"
#include "analysis/story/story.h"

void hs_detect_no_progress(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles)
        if (hs_is_open(*trouble))
            hs_report_trouble(jvm, *trouble, (hs_finding){0});
}
