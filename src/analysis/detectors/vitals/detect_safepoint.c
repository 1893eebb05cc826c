/* Threads that keep the JVM from a safepoint. */
#include "analysis/detectors.h"

void hs_detect_safepoint(hs_jvm_analysis *jvm)
{
    HS_EACH (thread, jvm->threads) {
        if (!(*thread)->holds_up_safepoint)
            continue;
        hs_finding finding = {.is_proven = true,
                              .advice = "A counted loop has no safepoint poll with some "
                                        "collectors: -XX:+UseCountedLoopSafepoints gives it one."};
        HS_PUSH(&jvm->arena, finding.threads, *thread);
        hs_say(jvm, "The whole JVM waits for ");
        hs_say_thread(jvm, *thread);
        hs_say(jvm, " to reach a safepoint; it is ");
        hs_say_doing(jvm, *thread);
        finding.summary = hs_end_sentence(jvm);
        hs_say(jvm, "The VM has asked it to stop, and it has not");
        hs_add_evidence(jvm, &finding);
        hs_account_for(jvm, *thread, &finding);
        hs_add_finding(jvm, finding);
    }
}
