/* The java.util.concurrent locks that each thread holds. Nothing leads from a thread to them, so
 * the heap is searched: as much of it as possible while the JVM still runs. */
#ifndef HS_HOTSPOT_THREADS_SYNCHRONIZERS_H
#define HS_HOTSPOT_THREADS_SYNCHRONIZERS_H

#include "hotspot/threads/lock_search.h"

/* For a JVM that runs. It goes on, and a later call does too, until what is left would fit into a
 * pause of `limit`. */
void hs_search_locks_ahead(hs_reader *reader, const hs_java_threads *threads, int64_t limit,
                           hs_lock_search *locks);
/* For one that stands still. Gives each thread its locks, the virtual ones too;
 * false if some may be missing. */
bool hs_read_synchronizers(hs_reader *reader, const hs_java_threads *threads,
                           const hs_threads *virtual_threads, hs_lock_search *locks);
void hs_lock_search_free(hs_lock_search *locks);

#endif
