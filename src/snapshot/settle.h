/* A freeze is no safepoint. This lets the JVM get out of the moments at which it cannot be read. */
#ifndef HS_SNAPSHOT_SETTLE_H
#define HS_SNAPSHOT_SETTLE_H

#include "access/live/freeze.h"
#include "snapshot/snapshot.h"

#define HS_COLLECTION_WAIT HS_SECOND

/* Gives a collection that stops the world a little time to end, without touching the JVM. */
void hs_await_end_of_collection(hs_vm *vm);
/* The same, and it counts the time. False if the collection goes on. */
bool hs_await_quiet_heap(hs_snapshot *snapshot);
/* For a frozen JVM whose cache has been renewed: fills the cache, and lists the threads that were
 * not read ahead. A collection gets `collection_wait` to end, even beyond the deadline. */
void hs_settle_threads(hs_snapshot *snapshot, hs_arena *results, hs_freeze *freeze,
                       int64_t deadline, int64_t collection_wait);

#endif
