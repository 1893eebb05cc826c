/* From physical frames to vframes: the frames and locks that jstack prints, one for each method. */
#ifndef HS_HOTSPOT_STACK_VFRAMES_H
#define HS_HOTSPOT_STACK_VFRAMES_H

#include "hotspot/stack/walk.h"

/* Gives `model`, which already has its state, the frames of `walk`. */
void hs_describe_frames(hs_walk *walk, hs_thread *model);

#endif
