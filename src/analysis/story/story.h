/* The finding for a trouble of the wait graph. The detectors decide only on its kind, and on the
 * threads that go with that. */
#ifndef HS_ANALYSIS_STORY_STORY_H
#define HS_ANALYSIS_STORY_STORY_H

#include "analysis/summary.h"

/* Whether it calls for a finding, and has none yet. */
static inline bool hs_is_open(const hs_trouble *trouble)
{
    return trouble->is_due && !trouble->is_reported;
}

/* Adds the finding, of the running detector's kind. What `finding` has already stays, and the
 * sentence in hand, if there is one, starts the summary. */
void hs_report_trouble(hs_jvm_analysis *jvm, hs_trouble *trouble, hs_finding finding);

hs_thread_set hs_threads_of(hs_jvm_analysis *jvm, const hs_nodes *nodes);
typedef bool hs_node_test(const hs_node *node);
/* The members of a trouble that pass. */
hs_thread_set hs_members_that(hs_jvm_analysis *jvm, const hs_trouble *trouble, hs_node_test *test);
/* Of the obstacles whose waiters pass, the one that has most; or NULL. `test` may be NULL. */
const hs_obstacle *hs_largest_obstacle(const hs_trouble *trouble, hs_node_test *test);

/* For story.c. Each takes the waits from `start`, which may be NULL, to the root. */
void hs_say_chain(hs_jvm_analysis *jvm, const hs_trouble *trouble, const hs_obstacle *start);
void hs_gather_evidence(hs_jvm_analysis *jvm, const hs_trouble *trouble, const hs_obstacle *start,
                        hs_finding *finding);
const char *hs_advice_for(hs_jvm_analysis *jvm, const hs_trouble *trouble);
/* That of the database driver which it is in, or NULL. */
const char *hs_advice_of_client(const hs_thread *thread);

/* Why a pool has nothing to lend. */
typedef enum {
    HS_POOL_UNKNOWN,
    HS_POOL_LEAKED,
    HS_POOL_HELD,
    HS_POOL_NESTED,
    HS_POOL_OPENING
} hs_pool_state;
hs_pool_state hs_state_of_pool(const hs_obstacle *pool);
/* The longest that any of them has waited. */
double hs_longest_wait(const hs_nodes *nodes);

#endif
