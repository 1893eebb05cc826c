/* An open JVM: a process, a core or a debug server. It is opened once, and answers many questions.
 */
#ifndef HS_JVM_JVM_H
#define HS_JVM_JVM_H

#include "access/core/core_target.h"
#include "attach/peer.h"
#include "snapshot/query.h"

struct hs_jvm {
    hs_source source; /* HS_SOURCE_PROCESS, HS_SOURCE_CORE or HS_SOURCE_REMOTE */
    /* Of a process. */
    hs_peer peer;
    hs_pause_limit pause_limit;
    int64_t longest_pause; /* since the last examined dump began */
    int64_t answer_time;
    int64_t paused;      /* for how long all our readings and requests have held it */
    hs_snapshot *probed; /* during a watcher's probe: it serves every query, and none may pause */
    /* Of the others. They do not change, so one snapshot and its pages serve every query. */
    hs_snapshot snapshot;
    hs_core_facts core;
    char name[]; /* the path or the address */
};

/* Fails unless the JVM is a process: `verb` is what cannot be done to the others, as in "asked". */
hs_error *hs_require_process(const hs_jvm *jvm, const char *verb);
void hs_add_up_pauses(hs_jvm *jvm, const hs_snapshot *snapshot);
/* Runs a query from outside, whatever the JVM is. */
hs_error *hs_run_query(hs_jvm *jvm, hs_query *query);
/* Takes the error of reading a process from outside, and gives a better one if it is no HotSpot
 * JVM. */
hs_error *hs_explain_unreadable(hs_jvm *jvm, hs_error *error);

#endif
