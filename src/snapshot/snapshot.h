/* A JVM as a query sees it: its memory and its Java threads, at one instant if at all possible. */
#ifndef HS_SNAPSHOT_SNAPSHOT_H
#define HS_SNAPSHOT_SNAPSHOT_H

#include "model/dump.h"
#include "snapshot/read_ahead.h"

typedef struct {
    int64_t duration; /* for which any thread may be held at a time */
    bool is_strict;   /* else a reading that cannot fit takes longer */
} hs_pause_limit;

/* Zero-initialise. */
typedef struct {
    hs_source source;
    const hs_process *process; /* NULL unless it is live */
    hs_target *target;
    hs_vm *vm;
    hs_reader reader;
    hs_java_threads threads;
    hs_read_ahead read_ahead;
    hs_pause_limit limit; /* set it before a query that pauses */
    bool is_list_whole;   /* false if the VM's list of threads breaks off */
    bool is_frozen;       /* we hold its threads right now, so all time spent is pause */
    int64_t
        heap_time; /* what work in the heap may take beyond the reader's deadline; 0: no limit */

    /* How it was taken. */
    int64_t instant;            /* milliseconds since the epoch */
    int64_t pause, total_pause; /* in nanoseconds: the longest of any freeze, and their sum */
    int64_t collecting_time;    /* spent waiting for the JVM's collections, and no part of those */
    int pause_count;
    bool is_copy;     /* the query read a copy of the pages, after the release */
    bool reads_late;  /* and took from the running JVM the constants that the copy lacked */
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

/* The same, but it leaves out the threads that were read ahead. */
void hs_snapshot_list_awake(hs_snapshot *snapshot, hs_arena *results);
void hs_count_pause(hs_snapshot *snapshot, int64_t pause);

/* NULL if the pause was within its limit. */
const char *hs_describe_overrun(hs_arena *arena, int64_t pause, hs_pause_limit limit);

/* Whether the target runs on by itself, unlike a core or the JVM of a debug server. */
static inline bool hs_snapshot_is_live(const hs_snapshot *snapshot)
{
    return snapshot->source == HS_SOURCE_PROCESS;
}

#endif
