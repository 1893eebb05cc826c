/* Threads that wait for each other's locks. */
#include "analysis/detectors.h"

void hs_detect_deadlock(hs_jvm_analysis *jvm)
{
    HS_EACH (deadlock, jvm->dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        if (cycle.count == 1) /* an orphaned monitor */
            continue;
        hs_say_threads(jvm, &cycle);
        hs_say(jvm, " are deadlocked: each waits for a lock that the %s holds",
               cycle.count == 2 ? "other" : "next");
        hs_add_finding(jvm,
                       (hs_finding){.threads = cycle, .chain = cycle, .culprit = cycle.items[0]});
    }
}
