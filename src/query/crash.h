/* What the registers in a core say once the signal handlers are unwound. */
#ifndef HS_QUERY_CRASH_H
#define HS_QUERY_CRASH_H

#include "query/reading.h"

/* Tells the dump, which has all its threads, which one crashed and where. */
void hs_describe_crash(hs_reading *reading);

#endif
