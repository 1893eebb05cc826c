/* What the kernel knows of the sockets, pipes, files and children that threads wait on. */
#ifndef HS_WAITS_KERNEL_WAITS_H
#define HS_WAITS_KERNEL_WAITS_H

#include "waits/kernel_look.h"

/* Adds to what the heap has told, and stands in where that has told nothing. */
void hs_read_kernel_waits(hs_kernel_look *look);

#endif
