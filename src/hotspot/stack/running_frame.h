/* A compiled frame that is running is described by a PcDesc that it has not reached. */
#ifndef HS_HOTSPOT_STACK_RUNNING_FRAME_H
#define HS_HOTSPOT_STACK_RUNNING_FRAME_H

#include "model/thread.h"

/* Takes from the top of a stack the locks that may be left over from older frames, and up to
 * `unsure` inlined frames. */
void hs_keep_what_is_sure(hs_frames *frames, size_t unsure);

#endif
