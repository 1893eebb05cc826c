/* Virtual threads, mounted or not. */
#ifndef HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H
#define HS_HOTSPOT_THREADS_VIRTUAL_THREADS_H

#include "hotspot/stack/physical_frames.h"
#include "hotspot/threads/containers.h"
#include "hotspot/threads/thread_object.h"

typedef struct {
    hs_threads threads; /* listed in the scratch arena; their waits have no owners yet */
    size_t left_out;    /* those that were found, but not read before the deadline */
    bool has_unreadable_container;
    bool has_untracked; /* jdk.trackAllThreads is off */
} hs_virtual_threads;

/* The threads of these parts that are not known already. */
typedef struct {
    hs_thread_parts parts;
    bool (*is_known)(const void *context, int64_t number);
    const void *context;
} hs_virtual_selection;

/* Those that are mounted, and those that are selected; with no `selection`, all. */
hs_virtual_threads hs_read_virtual_threads(hs_reader *reader, const hs_virtual_classes *classes,
                                           const hs_java_threads *platform,
                                           const hs_virtual_selection *selection);

/* The rest is for reading them one by one. */

#define HS_VIRTUAL_BATCH_SIZE 512

typedef struct {
    hs_reader *reader;
    hs_walk walk;
    const struct hs_virtual_state *states[HS_VIRTUAL_TERMINATED + 1];
    hs_map carriers; /* by the Thread object that each carries */
} hs_virtual_reader;

/* Where its frames are. A thread that is not alive, or not virtual, has none. */
typedef enum { HS_NOWHERE, HS_IN_HEAP, HS_ON_CARRIER } hs_virtual_place;

void hs_begin_virtual_reader(hs_virtual_reader *state, hs_reader *reader,
                             const hs_virtual_classes *classes);
/* At most a batch of them. */
void hs_prefetch_virtual_threads(hs_reader *reader, const hs_listed_thread *members, size_t count);
hs_virtual_place hs_place_of_virtual_thread(const hs_virtual_reader *state, hs_address object);
/* NULL if it is nowhere, or memory runs out. */
hs_thread *hs_read_virtual_thread(hs_virtual_reader *state, hs_address object);
/* A hash of all that an unmounted thread's model was made from, but for the owner of its lock. */
uint64_t hs_fingerprint_virtual_thread(hs_reader *reader, hs_address object);

#endif
