/* Native frames among the Java ones.
 *
 * Java frames come from the same walk as without -m. Native code runs at the top of a stack, and
 * below each place where it called Java; each such stretch is unwound on its own. */
#ifndef HS_QUERY_MIXED_H
#define HS_QUERY_MIXED_H

#include "query/reading.h"

/* Has the cache read the used part of every stack, so that it can be unwound after the release. */
void hs_capture_stacks(hs_reading *reading);
/* Adds native frames to every thread of the dump. */
void hs_add_native_frames(hs_reading *reading);

#endif
