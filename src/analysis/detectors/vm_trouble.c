/* What the reader has already found out: a crash, or a safepoint that is held up. */
#include "analysis/analysis.h"

static void add_lone_finding(hs_case *jvm, hs_finding finding, const hs_thread *thread)
{
    HS_PUSH(&jvm->arena, finding.threads, thread);
    hs_add_finding(jvm, finding);
}

void hs_find_vm_trouble(hs_case *jvm)
{
    const hs_dump *dump = jvm->dump;
    if (dump->crash.thread) {
        hs_say_thread(jvm, dump->crash.thread);
        hs_say(jvm, " crashed the JVM with %s", dump->crash.signal);
        add_lone_finding(
            jvm,
            (hs_finding){.type = HS_FINDING_CRASH,
                         .frame = dump->crash.frames.count ? dump->crash.frames.items : NULL},
            dump->crash.thread);
    }
    HS_EACH (thread, jvm->threads)
        if ((*thread)->holds_up_safepoint) {
            hs_say(jvm, "The whole JVM waits for ");
            hs_say_thread(jvm, *thread);
            hs_say(jvm, " to reach a safepoint; it ");
            hs_say_doing(jvm, *thread);
            add_lone_finding(jvm, (hs_finding){.type = HS_FINDING_SAFEPOINT}, *thread);
        }
}
