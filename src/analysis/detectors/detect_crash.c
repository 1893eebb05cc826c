/* A thread of a core that got a fatal signal. */
#include "analysis/detectors.h"

void hs_detect_crash(hs_jvm_analysis *jvm)
{
    const hs_dump *dump = jvm->dump;
    if (!dump->crash.thread)
        return;
    hs_finding finding = {.frame = dump->crash.frames.count ? dump->crash.frames.items : NULL};
    HS_PUSH(&jvm->arena, finding.threads, dump->crash.thread);
    hs_say_thread(jvm, dump->crash.thread);
    hs_say(jvm, " crashed the JVM with %s", dump->crash.signal);
    hs_add_finding(jvm, finding);
}
