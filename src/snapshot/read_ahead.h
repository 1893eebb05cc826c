/* The sleeping threads whose stacks were walked before the pause, so that the pause need not copy
 * them. What they wait for is still read in it, since the owner of a lock can change. */
#ifndef HS_SNAPSHOT_READ_AHEAD_H
#define HS_SNAPSHOT_READ_AHEAD_H

#include "hotspot/vm/java_thread.h"

/* Zero-initialise, and free the arena. One counts only while its hs_os_thread `is_read_ahead`. */
typedef struct {
    hs_arena arena;
    hs_map by_address;                         /* of the JavaThread */
    HS_LIST(struct hs_early_thread *) waiters; /* those in Object.wait */
    uint64_t epoch;
} hs_read_ahead;

typedef HS_LIST(hs_os_thread *) hs_os_threads;
/* Gives the threads their models. */
typedef void hs_stack_reading(void *context, hs_java_threads *threads);

/* Reads the Java threads that are spared and not yet read, with a reader that has just begun on a
 * fresh cache. */
void hs_read_sleepers_ahead(hs_reader *reader, hs_stack_reading *read, void *context,
                            hs_read_ahead *ahead);
void hs_forget_read_ahead(hs_read_ahead *ahead);
/* As hs_read_thread_list. Those that were read ahead cost no reading, and may be left out. */
bool hs_list_around_read_ahead(hs_reader *reader, const hs_read_ahead *ahead, bool wants_all,
                               hs_java_threads *threads);
/* Whether the objects that their models name may be elsewhere by now. */
bool hs_is_read_ahead_stale(hs_reader *reader, const hs_read_ahead *ahead);
/* Object.notify changes the state of a thread without waking it. */
hs_os_threads hs_find_notified(const hs_read_ahead *ahead, hs_target *target, hs_arena *arena);

#endif
