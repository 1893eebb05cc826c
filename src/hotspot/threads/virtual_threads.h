/* Virtual threads, mounted or not. */
#ifndef HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H
#define HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H

#include "hotspot/threads/containers.h"

/* Fills `found`, in the scratch arena. Their waits have no owners yet. */
void hs_read_virtual_threads(hs_reader *reader, const hs_virtual_classes *classes,
                             const hs_java_threads *platform, hs_threads *found);

#endif
