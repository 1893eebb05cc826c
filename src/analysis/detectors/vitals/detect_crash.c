/* A thread of a core that got a fatal signal. */
#include "analysis/detectors.h"

void hs_detect_crash(hs_jvm_analysis *jvm)
{
    const hs_dump *dump = jvm->dump;
    if (!dump->crash.thread)
        return;
    hs_finding finding = {.frame = dump->crash.frames.count ? dump->crash.frames.items : NULL,
                          .is_proven = true,
                          .advice = "Look at the native frames, and at the JVM's hs_err file."};
    HS_PUSH(&jvm->arena, finding.threads, dump->crash.thread);
    hs_say_thread(jvm, dump->crash.thread);
    hs_say(jvm, " crashed the JVM with %s", dump->crash.signal);
    finding.summary = hs_end_sentence(jvm);
    hs_say(jvm, "The core records that signal");
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}
