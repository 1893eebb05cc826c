/* A JVM as a query sees it: its memory and its Java threads, at one instant if at all possible. */
#ifndef HS_SNAPSHOT_SNAPSHOT_H
#define HS_SNAPSHOT_SNAPSHOT_H

#include "hotspot/vm/java_thread.h"
#include "model/dump.h"

/* Zero-initialise. */
typedef struct {
    hs_source source;
    const hs_process *process; /* NULL unless it is live */
    hs_target *target;
    hs_vm *vm;
    hs_reader reader;
    hs_java_threads threads;
    bool is_list_whole; /* false if the VM's list of threads breaks off */
    bool is_frozen;     /* we hold its threads right now, so all time spent is pause */
    int64_t
        heap_time; /* what work in the heap may take beyond the reader's deadline; 0: no limit */

    /* How it was taken. */
    int64_t instant;         /* milliseconds since the epoch */
    int64_t pause;           /* nanoseconds, over all freezes */
    int64_t collecting_time; /* the part of that for which the JVM collected, and so stood still
                                anyway */
    int pause_count;
    bool is_copy;     /* the query read a copy of the pages, after the release */
    hs_error *denial; /* why the JVM could not be stopped, so that it ran while it was read */
} hs_snapshot;

/* Finds the VM in `target`, which the caller has opened. Close the snapshot whatever the outcome.
 */
hs_error *hs_snapshot_open_vm(hs_snapshot *snapshot, hs_source source);
/* Closes the target too. */
void hs_snapshot_close(hs_snapshot *snapshot);
#define HS_AUTO_SNAPSHOT __attribute__((cleanup(hs_snapshot_close)))

/* Frees all that is in `results`, and drops what the reader has cached; but not the pages. */
void hs_snapshot_discard(hs_snapshot *snapshot, hs_arena *results);
/* The same, and then lists the Java threads again, from memory as the page cache has it. No stack
 * is walked after `deadline`. */
void hs_snapshot_start_over(hs_snapshot *snapshot, hs_arena *results, int64_t deadline);

/* Whether the target runs on by itself, unlike a core or the JVM of a debug server. */
static inline bool hs_snapshot_is_live(const hs_snapshot *snapshot)
{
    return snapshot->source == HS_SOURCE_PROCESS;
}

#endif
