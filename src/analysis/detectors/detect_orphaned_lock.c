/* Locks whose owners have ended without unlocking them. */
#include "analysis/detectors.h"
#include "analysis/lock_queues.h"
#include "model/labels.h"

/* The JVM reports a monitor whose owner is no thread as a deadlock of one. */
static void report_monitors(hs_jvm_analysis *jvm)
{
    HS_EACH (deadlock, jvm->dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        if (cycle.count != 1)
            continue;
        hs_say_threads(jvm, &cycle);
        hs_say(jvm, " waits for a monitor that no live thread holds");
        hs_add_finding(jvm, (hs_finding){.threads = cycle, .chain = cycle});
    }
}

void hs_detect_orphaned_lock(hs_jvm_analysis *jvm)
{
    report_monitors(jvm);
    HS_EACH (queue, jvm->lock_queues) {
        if (queue->holder != HS_HOLDER_ENDED && queue->holder != HS_HOLDER_MISSING)
            continue;
        hs_say_waiters(jvm, &queue->waiters);
        if (queue->holder == HS_HOLDER_ENDED) {
            hs_say(jvm, " whose owner, \"");
            hs_add_on_one_line(&jvm->sentence, queue->waiters.items[0]->wait.ended_owner, "");
            hs_say(jvm, "\", has ended without unlocking it");
        } else {
            hs_say(jvm,
                   " that no thread in the dump holds: its owner has probably ended without "
                   "unlocking it%s",
                   jvm->dump->release >= 21 ? ", or is a virtual thread" : "");
        }
        hs_add_finding(jvm, (hs_finding){.threads = queue->waiters});
    }
}
