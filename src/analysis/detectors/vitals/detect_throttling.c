/* A JVM that wants more CPU than its cgroup allows. */
#include "analysis/detectors.h"
#include "analysis/detectors/vitals/deaf_port.h"
#include "base/quantities.h"
#include "model/labels.h"

/* Of the periods just now, and of all: every JVM is throttled while it starts. */
#define THROTTLED_NOW 0.65
#define THROTTLED_EVER 0.25

/* Beside a thread that spins or a collector that thrashes, it is only evidence. If requests wait
 * unread, it is their cause. */
void hs_detect_throttling(hs_jvm_analysis *jvm)
{
    const hs_resource *sign = hs_vital_sign(jvm->dump, HS_PROCESSORS);
    if (!sign || sign->share < THROTTLED_NOW)
        return;
    hs_say(jvm,
           "The JVM is throttled: it has used up its CPU quota of %s processors in %s of the last "
           "periods",
           hs_or_unknown(sign->name), hs_share_text(sign->share, 1).text);
    HS_EACH (finding, jvm->findings)
        if (finding->detector->flags & HS_USES_CPU) {
            hs_add_evidence(jvm, finding);
            return;
        }
    hs_finding finding = {.summary = hs_end_sentence(jvm),
                          .is_proven = true,
                          .severity = hs_has_unexplained_backlog(jvm) ? HS_SEVERITY_CRITICAL
                                                                      : HS_SEVERITY_WARNING,
                          .resource = sign,
                          .advice = "Raise the container's CPU limit, or give it less work: "
                                    "`hotstack top` shows who uses it."};
    if ((double)sign->used < THROTTLED_EVER * (double)sign->limit)
        return;
    HS_EACH (thread, jvm->threads)
        if ((*thread)->wants_cpu && (*thread)->frames.count)
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_say(jvm, "Its cgroup has been throttled in %" PRId64 " of %" PRId64 " periods in all",
           sign->used, sign->limit);
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}
