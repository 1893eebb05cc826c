/* Reading unmounted virtual threads while the JVM runs, since there may be millions.
 *
 * Each is read at a moment of its own, and kept only if a second look finds it unchanged. The pause
 * then reads only those that are mounted, or that `unsettled` names. */
#ifndef HS_QUERY_VIRTUAL_SCAN_H
#define HS_QUERY_VIRTUAL_SCAN_H

#include "hotspot/threads/virtual_threads.h"
#include "snapshot/snapshot.h"

/* Zero-initialise. */
typedef struct {
    hs_dump *store; /* its arena has the threads; NULL unless they were scanned */
    hs_arena arena;
    HS_LIST(struct hs_scanned_thread *) threads;
    hs_map by_number;
    hs_thread_parts unsettled;
    uint64_t epoch;        /* of the last thread that was read */
    bool spans_collection; /* so that one object may have two addresses */
    bool is_whole;         /* else collections left no time to read them all */
} hs_virtual_scan;

/* Does nothing if there are at most `few`. It reads locals if the snapshot's reader does, and
 * leaves that reader to be begun again. */
void hs_scan_virtual_threads(hs_snapshot *snapshot, const hs_virtual_classes *classes, size_t few,
                             hs_virtual_scan *scan);
/* What is left for the pause. */
hs_virtual_selection hs_select_unsettled(const hs_virtual_scan *scan);
/* Adds the scanned threads to those of the pause, apart from any that it has read again. */
void hs_add_scanned_threads(const hs_virtual_scan *scan, hs_arena *arena, hs_threads *threads);
/* NULL unless `number` is that of a scanned thread that is not to be read again. */
hs_thread *hs_scanned_thread(const hs_virtual_scan *scan, int64_t number);
/* Has the next pause read that thread again. */
void hs_unsettle(hs_virtual_scan *scan, int64_t number);
void hs_virtual_scan_free(hs_virtual_scan *scan);

#endif
