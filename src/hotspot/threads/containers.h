/* Finding virtual threads as the JDK does: through its thread containers. */
#ifndef HS_HOTSPOT_THREADS_CONTAINERS_H
#define HS_HOTSPOT_THREADS_CONTAINERS_H

#include "hotspot/vm/java_thread.h"
#include "hotspot/vm/thread_list.h"

/* Classes of the JDK, which never move or unload; 0 for one that is not loaded yet. */
typedef struct {
    hs_address containers, tracking_root, virtual_thread, continuation;
} hs_virtual_classes;

typedef enum { HS_VIRTUAL_USE_UNKNOWN, HS_VIRTUAL_UNUSED, HS_VIRTUAL_USED } hs_virtual_use;

/* Whether the JVM has ever made a virtual thread. */
hs_virtual_use hs_find_virtual_use(hs_reader *reader);
/* Searches all classes, so do it while the JVM runs. */
hs_virtual_classes hs_find_virtual_classes(hs_reader *reader);
/* Whether threads that were started directly are in a container too. */
bool hs_tracks_all_threads(hs_reader *reader, const hs_virtual_classes *classes);

/* These add Thread objects, in no order, and perhaps twice. False if a set could not be read. */
bool hs_list_contained_threads(hs_reader *reader, const hs_virtual_classes *classes,
                               hs_addresses *threads);
/* Those of the structured scopes that `owner`, a Thread, has opened: nothing else lists them. */
bool hs_list_scoped_threads(hs_reader *reader, hs_address owner, hs_addresses *threads);

#endif
