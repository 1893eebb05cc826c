/* The public view of findings. */
#include "analysis/analysis.h"

const hs_finding *hs_analysis_finding(const hs_analysis *analysis, size_t index)
{
    HS_EACH (jvm, analysis->cases) {
        if (index < jvm->findings.count)
            return &jvm->findings.items[index];
        index -= jvm->findings.count;
    }
    return NULL;
}

const char *hs_analysis_unseen(const hs_analysis *analysis, size_t index)
{
    HS_EACH (jvm, analysis->cases) {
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
    static const char *const names[] = {
        [HS_FINDING_CRASH] = "crash",
        [HS_FINDING_DEADLOCK] = "deadlock",
        [HS_FINDING_CLASS_INITIALIZATION] = "class_initialization",
        [HS_FINDING_ORPHANED_LOCK] = "orphaned_lock",
        [HS_FINDING_SAFEPOINT] = "safepoint",
        [HS_FINDING_CONTENTION] = "contention",
        [HS_FINDING_READ_WRITE_LOCK] = "read_write_lock",
        [HS_FINDING_STALLED_POOL] = "stalled_pool",
        [HS_FINDING_PINNED] = "pinned",
        [HS_FINDING_CPU] = "cpu",
        [HS_FINDING_RUNAWAY] = "runaway_threads",
        [HS_FINDING_NO_PROGRESS] = "no_progress",
    };
    return names[finding->type];
}

const char *hs_finding_summary(const hs_finding *finding)
{
    return finding->summary;
}

const hs_frame *hs_finding_frame(const hs_finding *finding)
{
    return finding->frame;
}
