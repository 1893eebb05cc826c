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
    return index < analysis->unreached.count ? analysis->unreached.items[index].sentence : NULL;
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

hs_severity hs_finding_severity(const hs_finding *finding)
{
    return finding->severity;
}

bool hs_finding_is_proven(const hs_finding *finding)
{
    return finding->is_proven;
}

const char *hs_finding_key(const hs_finding *finding)
{
    return finding->key;
}

const char *hs_finding_advice(const hs_finding *finding)
{
    return finding->advice;
}

const hs_thread *hs_finding_culprit(const hs_finding *finding, size_t index)
{
    return index < finding->culprits.count ? finding->culprits.items[index] : NULL;
}

const hs_thread *hs_finding_victim(const hs_finding *finding, size_t index)
{
    return index < finding->victims.count ? finding->victims.items[index] : NULL;
}

const char *hs_finding_evidence(const hs_finding *finding, size_t index)
{
    return index < finding->evidence.count ? finding->evidence.items[index] : NULL;
}

const hs_frame *hs_finding_frame_at(const hs_finding *finding, size_t index)
{
    return index < finding->frames.count ? finding->frames.items[index] : NULL;
}

void hs_account_for(hs_jvm_analysis *jvm, const hs_thread *thread, hs_finding *finding)
{
    const hs_node *node = hs_node_of(&jvm->graph, thread);
    if (!node || !node->trouble || node->trouble->is_reported || hs_next_node(node))
        return;
    node->trouble->is_reported = true;
    hs_map listed = {0};
    HS_EACH (other, finding->threads)
        hs_mark(jvm, &listed, *other);
    HS_EACH (victim, node->trouble->victims)
        if (!hs_is_marked(&listed, (*victim)->thread))
            HS_PUSH(&jvm->arena, finding->victims, (*victim)->thread);
}
