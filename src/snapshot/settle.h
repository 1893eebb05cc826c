/* A freeze is no safepoint. This lets the JVM get out of the moments at which it cannot be read. */
#ifndef HS_SNAPSHOT_SETTLE_H
#define HS_SNAPSHOT_SETTLE_H

#include "access/live/freeze.h"
#include "snapshot/snapshot.h"

/* Gives a collection that stops the world a little time to end, without touching the JVM. */
void hs_await_end_of_collection(hs_vm *vm);
/* For a frozen JVM whose cache has been renewed: fills the cache, and lists the threads. A
 * collection gets `collection_wait` more than a second to end, even beyond the deadline. */
void hs_settle_threads(hs_snapshot *snapshot, hs_arena *results, hs_freeze *freeze,
                       int64_t deadline, int64_t collection_wait);

#endif
