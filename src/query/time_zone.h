/* The time as a target's own C library would give it. */
#ifndef HS_QUERY_TIME_ZONE_H
#define HS_QUERY_TIME_ZONE_H

#include "access/memory.h"

#include <time.h>

/* Follows the target's TZ and its zone files. Unless `has_own_files`, ours stand in for those that
 * cannot be had. False if the zone could not be applied. */
bool hs_target_local_time(hs_memory *memory, bool has_own_files, time_t time, struct tm *local);

#endif
