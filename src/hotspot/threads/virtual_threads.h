/* Virtual threads, mounted or not. */
#ifndef HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H
#define HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H

#include "hotspot/threads/containers.h"

typedef struct {
    hs_threads threads;      /* listed in the scratch arena; their waits have no owners yet */
    size_t left_out;         /* those that were found, but not read before the deadline */
    bool show_hidden_frames; /* the flag that marks such methods was not found */
    bool has_unreadable_container;
    bool has_untracked; /* jdk.trackAllThreads is off */
} hs_virtual_threads;

hs_virtual_threads hs_read_virtual_threads(hs_reader *reader, const hs_virtual_classes *classes,
                                           const hs_java_threads *platform);

#endif
