/* The colour of the pointers in a thread's stack, under generational ZGC. */
#ifndef HS_HOTSPOT_HEAP_ZGC_WATERMARK_H
#define HS_HOTSPOT_HEAP_ZGC_WATERMARK_H

#include "hotspot/vm/vm.h"

/* For the frame at `sp`; 0 if the thread's ZStackWatermark cannot be found. */
uint64_t hs_z_stack_colour(hs_vm *vm, hs_address thread, hs_address sp);

#endif
