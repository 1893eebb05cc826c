/* The top of a stack whose thread was stopped at an arbitrary instruction. */
#ifndef HS_HOTSPOT_STACK_RUNNING_H
#define HS_HOTSPOT_STACK_RUNNING_H

#include "hotspot/stack/physical_frames.h"

/* Appends the thread's frames down to the root; or none, if it fails. */
hs_stack_end hs_walk_running(hs_walk *walk, const hs_registers *registers);

#endif
