/* What the registers in a core say once the signal handlers are unwound. */
#ifndef HS_QUERY_CRASH_H
#define HS_QUERY_CRASH_H

#include "native/symbols.h"
#include "snapshot/snapshot.h"

/* Tells the dump, which has all its threads, which one crashed and where. */
void hs_describe_crash(hs_snapshot *snapshot, hs_native *native, hs_line_effort lines,
                       hs_dump *dump);

#endif
