/* Following the paths of the libraries' tables, which analysis/libraries.h explains. Each accepts a
 * path that is NULL, and an object that is null or of another version. */
#ifndef HS_WAITS_HEAP_FIELD_PATHS_H
#define HS_WAITS_HEAP_FIELD_PATHS_H

#include "hotspot/heap/objects.h"
#include "hotspot/vm/thread_list.h"

/* Those that are not null, in the scratch arena. */
hs_addresses hs_objects_at(hs_reader *reader, hs_address object, const char *path);
/* The last of them, or 0. */
hs_address hs_object_at(hs_reader *reader, hs_address object, const char *path);
/* These two give HS_UNKNOWN if it is not there. A timeout is in seconds, and 0 if there is none. */
int64_t hs_number_at(hs_reader *reader, hs_address object, const char *path);
double hs_timeout_at(hs_reader *reader, hs_address object, const char *path);
/* The start of a String, or an InetAddress as "10.0.4.7" or "[::1]"; else NULL. Of several, the
 * longest: a driver queues BEGIN and the like around a statement. */
const char *hs_text_at(hs_reader *reader, hs_address object, const char *path, hs_arena *arena);

/* Whether the name of its class, or an ancestor's, has one of these ends, divided by bars. */
bool hs_is_instance(hs_reader *reader, hs_address object, const char *ends);

#endif
