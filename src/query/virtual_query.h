/* The part of a thread dump that is about virtual threads: a few are read in the pause, and many
 * before it. */
#ifndef HS_QUERY_VIRTUAL_QUERY_H
#define HS_QUERY_VIRTUAL_QUERY_H

#include "hotspot/threads/lock_search.h"
#include "query/virtual_scan.h"

/* Zero-initialise, and free the scan. */
typedef struct {
    hs_virtual_classes classes;
    hs_virtual_scan scan;
    bool has_tried_pause; /* with all of them */
    bool was_read;        /* in the last pause */
    bool is_added;
    bool has_stale_addresses; /* objects have moved between the scan and the last pause */
    bool has_doubted_owners, has_doubted_deadlock;
    hs_threads in_pause;
} hs_virtual_query;

/* While the JVM runs. Gives how long the pause will be at least. */
int64_t hs_prepare_virtual(hs_virtual_query *query, hs_snapshot *snapshot);
/* At the instant of the dump. */
void hs_read_virtual(hs_virtual_query *query, hs_snapshot *snapshot, hs_dump *dump);
/* After it: adds them to the dump, and finds its deadlocks. `locks` may be NULL. */
void hs_add_virtual(hs_virtual_query *query, const hs_lock_search *locks, hs_dump *dump);
/* Threads that were read at different moments can seem to be deadlocked, or hide a deadlock.
 * Returns whether any such were found, and has the next pause read them. */
bool hs_doubt_deadlocks(hs_virtual_query *query, const hs_dump *dump);
/* Drops the deadlocks that are still in doubt, and has the dump keep the scanned threads. */
void hs_finish_virtual(hs_virtual_query *query, hs_dump *dump);

#endif
