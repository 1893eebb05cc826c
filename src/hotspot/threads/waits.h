/* Which lock each thread waits for, and who holds it. The heap is not searched. */
#ifndef HS_HOTSPOT_THREADS_WAITS_H
#define HS_HOTSPOT_THREADS_WAITS_H

#include "hotspot/vm/java_thread.h"

/* The threads already have their frames. */
void hs_find_waits(hs_reader *reader, const hs_java_threads *threads);
/* These two give a wait without its owner; or none, if there is nothing to wait for. */
hs_wait hs_monitor_wait(hs_reader *reader, hs_address monitor);
hs_wait hs_synchronizer_wait(hs_reader *reader, hs_address blocker);

#endif
