/* The search for synchronizers under ZGC and Shenandoah, whose heaps cannot be parsed. */
#ifndef HS_HOTSPOT_THREADS_LOCK_TRACE_H
#define HS_HOTSPOT_THREADS_LOCK_TRACE_H

#include "hotspot/threads/lock_search.h"

/* While the JVM runs. */
void hs_trace_locks_ahead(hs_reader *reader, const hs_java_threads *threads, hs_lock_search *locks);
/* While it stands still. Leaves their present addresses in the search; false if some may be
 * missing. */
bool hs_trace_locks_again(hs_reader *reader, const hs_java_threads *threads, bool has_collected,
                          hs_lock_search *locks);

#endif
