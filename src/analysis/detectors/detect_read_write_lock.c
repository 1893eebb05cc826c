/* Threads that queue behind the writer of a read-write lock. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/lock_queues.h"
#include "model/labels.h"

/* Readers leave no record of their hold, so a writer that waits for no owner waits for them. */
static void report_readers(hs_jvm_analysis *jvm, const hs_thread_set *waiters)
{
    hs_finding finding = {0};
    HS_EACH (thread, *waiters)
        if (!hs_is_reader(*thread))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_thread_set writers = finding.threads;
    size_t readers = waiters->count - writers.count;
    hs_say(jvm, "%zu reader%s of a read-write lock queue%s behind ", readers, hs_plural(readers),
           readers == 1 ? "s" : "");
    if (writers.count) {
        hs_say(jvm, "the writer ");
        hs_say_thread(jvm, writers.items[0]);
        hs_say(jvm, ", which waits until the lock is given up by those that hold it");
    } else {
        hs_say(jvm, "a writer that the dump does not name");
    }
    HS_EACH (thread, *waiters)
        if (hs_is_reader(*thread))
            HS_PUSH(&jvm->arena, finding.threads, *thread);
    hs_add_finding(jvm, finding);
}

/* One thread behind a known writer is normal, and many are contention. */
void hs_detect_read_write_lock(hs_jvm_analysis *jvm)
{
    HS_EACH (queue, jvm->lock_queues) {
        size_t count = queue->waiters.count;
        if (queue->holder == HS_HOLDER_BLOCKS_READERS)
            report_readers(jvm, &queue->waiters);
        else if (queue->holder == HS_HOLDER_KNOWN && queue->is_read_write && count > 1 &&
                 count < HS_MANY_WAITERS)
            hs_report_held_lock(jvm, &queue->waiters);
    }
}
