/* Threads that queue at a read-write lock, behind its readers or its writer. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/graph/lock_holders.h"
#include "analysis/story/story.h"

static bool waits_at_read_write_lock(const hs_node *node)
{
    return hs_is_read_write_lock(node->obstacle);
}

/* Many threads behind a known writer are contention, as are many writers alone. */
void hs_detect_read_write_lock(hs_jvm_analysis *jvm)
{
    HS_EACH (trouble, jvm->graph.troubles) {
        const hs_obstacle *lock =
            hs_is_open(*trouble) ? hs_largest_obstacle(*trouble, waits_at_read_write_lock) : NULL;
        if (!lock ||
            (lock->waiters.count >= HS_MANY_WAITERS && lock->status != HS_HOLDER_BLOCKS_READERS))
            continue;
        hs_finding finding = {0};
        if (lock->status == HS_HOLDER_KNOWN && lock->next)
            HS_PUSH(&jvm->arena, finding.threads, lock->next->thread);
        for (int are_readers = 0; are_readers < 2; are_readers++)
            HS_EACH (waiter, lock->waiters)
                if (hs_is_reader((*waiter)->thread) == are_readers)
                    HS_PUSH(&jvm->arena, finding.threads, (*waiter)->thread);
        if (lock->status == HS_HOLDER_BLOCKS_READERS)
            hs_say(jvm, "Readers queue behind a writer: ");
        hs_report_trouble(jvm, *trouble, finding);
    }
}
