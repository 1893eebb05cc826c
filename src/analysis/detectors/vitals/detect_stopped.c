/* A JVM that is not allowed to run. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "base/text.h"
#include "model/labels.h"

static const struct {
    const char *state, *summary, *advice;
} stops[] = {
    {"frozen", "The JVM is frozen: its cgroup is, as after `docker pause`",
     "Thaw the cgroup, as `docker unpause` does."},
    {"traced", "The JVM is stopped by a native debugger", "Have the debugger continue or detach."},
    {"stopped", "The JVM is stopped by a signal, such as SIGSTOP or Ctrl-Z",
     "Resume it with kill -CONT."},
    {"awaits_debugger", "The JVM is suspended at its start, and waits for a debugger to attach",
     "Attach one, or give the JDWP agent suspend=n."},
    {"suspended", "Threads are suspended by a Java debugger, as at a breakpoint",
     "Resume them in the debugger, or disconnect it."},
    {NULL, "The JVM is stopped", "Resume it."},
};

void hs_detect_stopped(hs_jvm_analysis *jvm)
{
    const hs_resource *sign = hs_vital_sign(jvm->dump, HS_STOP);
    if (!sign)
        return;
    size_t i = 0;
    while (stops[i].state && !hs_equal(hs_or_unknown(sign->state), stops[i].state))
        i++;
    hs_finding finding = {.is_proven = true, .resource = sign, .advice = stops[i].advice};
    HS_EACH (thread, jvm->threads)
        if (sign->used > 0 && (*thread)->frames.count &&
            (*thread)->still_seconds >= HS_STILL_SECONDS && hs_activity_of(*thread) == HS_RUNNING)
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_say(jvm, "%s", stops[i].summary);
    finding.summary = hs_end_sentence(jvm);
    if (sign->pid > 0)
        hs_say(jvm, "Its tracer is process %" PRId64, sign->pid);
    else if (sign->used > 0)
        hs_say(jvm, "%" PRId64 " of its %" PRId64 " Java threads are suspended", sign->used,
               sign->limit);
    else
        hs_say(jvm, "None of the application's threads can run");
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}
