/* Threads that keep the JVM from a safepoint. */
#include "analysis/detectors.h"

void hs_detect_safepoint(hs_jvm_analysis *jvm)
{
    HS_EACH (thread, jvm->threads) {
        if (!(*thread)->holds_up_safepoint)
            continue;
        hs_finding finding = {0};
        HS_PUSH(&jvm->arena, finding.threads, *thread);
        hs_say(jvm, "The whole JVM waits for ");
        hs_say_thread(jvm, *thread);
        hs_say(jvm, " to reach a safepoint; it ");
        hs_say_doing(jvm, *thread);
        hs_add_finding(jvm, finding);
    }
}
