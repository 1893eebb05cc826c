/* What the search for synchronizers carries from the running JVM to the stopped one. */
#ifndef HS_HOTSPOT_THREADS_LOCK_SEARCH_H
#define HS_HOTSPOT_THREADS_LOCK_SEARCH_H

#include "hotspot/heap/heap_search.h"

typedef struct {
    int64_t owner_number;
    hs_object object;
} hs_owned_lock;

/* Zero-initialise. */
typedef struct {
    hs_heap_search search;
    bool is_ahead;                    /* a search of the running JVM got to its end */
    int64_t time_ahead;               /* how long that took */
    hs_map allocations;               /* by JavaThread: how far each had got when it began */
    uint64_t epoch;                   /* no object has moved for as long as this stays the same */
    uint64_t full_collections;        /* their count then: these move old objects too */
    HS_LIST(hs_owned_lock) of_others; /* those whose owner is none of the threads that were read */
} hs_lock_search;

#endif
