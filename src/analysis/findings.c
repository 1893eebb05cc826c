#include "analysis/findings.h"

void hs_mark(hs_jvm_analysis *jvm, hs_map *set, const hs_thread *thread)
{
    hs_map_put(&jvm->arena, set, (uintptr_t)thread, jvm);
}

const hs_finding *hs_analysis_finding(const hs_analysis *analysis, size_t index)
{
    HS_EACH (jvm, analysis->jvms) {
        if (index < jvm->findings.count)
            return &jvm->findings.items[index];
        index -= jvm->findings.count;
    }
    return NULL;
}

const char *hs_analysis_unseen(const hs_analysis *analysis, size_t index)
{
    HS_EACH (jvm, analysis->jvms) {
        if (index < jvm->unseen.count)
            return jvm->unseen.items[index];
        index -= jvm->unseen.count;
    }
    return NULL;
}

const hs_thread *hs_finding_thread(const hs_finding *finding, size_t index)
{
    return index < finding->threads.count ? finding->threads.items[index] : NULL;
}

const char *hs_finding_kind(const hs_finding *finding)
{
    return finding->detector->kind;
}

const char *hs_finding_summary(const hs_finding *finding)
{
    return finding->summary;
}

const hs_frame *hs_finding_frame(const hs_finding *finding)
{
    return finding->frame;
}
