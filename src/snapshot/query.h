/* A question about a JVM, in the form in which a process, a core and a debug server can all answer
 * it. The query says what to read; the snapshot decides when, and how often. */
#ifndef HS_SNAPSHOT_QUERY_H
#define HS_SNAPSHOT_QUERY_H

#include "snapshot/snapshot.h"

typedef struct hs_query hs_query;

/* Only `read` and `finish` are required. */
typedef struct {
    /* While the JVM runs: finds what does not change, and does long searches ahead of the pause. It
     * is called again if `read` ran out of time, and not at all for a core or a debug server. */
    void (*prepare)(hs_query *query, hs_snapshot *snapshot);
    /* Reads from one instant, unless the snapshot has a denial. The threads have just been listed,
     * and the results emptied. It may be called again, and then only the last call counts. */
    void (*read)(hs_query *query, hs_snapshot *snapshot);
    /* After the release of a process, for work that `read` has only just found. If it is true,
     * there is another pause, and `read` is called again. */
    bool (*needs_another_pause)(hs_query *query);
    /* After the release: names, order and notes. It may read only what does not change. */
    hs_error *(*finish)(hs_query *query, hs_snapshot *snapshot);

    /* These shorten the pause. */

    /* Gives models to some threads that sleep, in `early_results`. `read` then finds those threads
     * among the snapshot's, marked as read ahead. */
    void (*read_ahead)(hs_query *query, hs_snapshot *snapshot, hs_java_threads *threads);
    /* Follows the last of those calls, for the other sleepers, such as those of the VM. */
    void (*read_others_ahead)(hs_query *query, hs_snapshot *snapshot);
    /* Touches the pages that `read` needs for `threads`, which are some or all of the snapshot's.
     */
    void (*rehearse)(hs_query *query, hs_snapshot *snapshot, hs_java_threads threads);
    /* Fetches the pages that `finish` needs although they do change. It follows `rehearse` or
     * `read`, before the release. */
    void (*fetch_for_finish)(hs_query *query, hs_snapshot *snapshot);
} hs_query_steps;

/* Each kind of query starts with this. */
struct hs_query {
    const hs_query_steps *steps;
    hs_arena *results; /* for what it reads; emptied whenever the snapshot starts over */
    /* True if `rehearse` touches all that `read` does, so that `read` can run on a copy. `prepare`
     * may still decide so. */
    bool can_read_copy;
    /* True if `rehearse` leaves out constants when the snapshot `reads_late`. */
    bool can_read_late;
    /* True if it needs the registers of every thread, not only of those that run Java code. A
     * sleeper is then spared only if it was unwound ahead. */
    bool needs_all_registers;
    /* Threads that are not to be woken, because the kernel would forget since when they sleep: from
     * the id of each to its hs_sleeper. It may be NULL. */
    const hs_map *sleepers;
    hs_arena *early_results; /* NULL unless `read_ahead` is to be used */
    /* `prepare` may tell how long the pause must be, so that no shorter one is tried in vain. */
    int64_t least_pause;
    /* True if a process is to be left running. `prepare` may still decide so. */
    bool never_pauses;
    /* How much longer than usual a collection may take to end, if the query needs objects. The
     * application stands still meanwhile in any case. */
    int64_t collection_wait;
};

static inline void hs_query_rehearse(hs_query *query, hs_snapshot *snapshot,
                                     hs_java_threads threads)
{
    if (query->steps->rehearse)
        query->steps->rehearse(query, snapshot, threads);
}

static inline void hs_query_fetch_for_finish(hs_query *query, hs_snapshot *snapshot)
{
    if (query->steps->fetch_for_finish)
        query->steps->fetch_for_finish(query, snapshot);
}

static inline void hs_start_over_and_read(hs_query *query, hs_snapshot *snapshot, int64_t deadline)
{
    hs_snapshot_start_over(snapshot, query->results, deadline);
    query->steps->read(query, snapshot);
}

#endif
