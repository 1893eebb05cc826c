/* The threads that run no Java code: the VM's own, and those of native libraries. */
#ifndef HS_HOTSPOT_THREADS_VM_THREADS_H
#define HS_HOTSPOT_THREADS_VM_THREADS_H

#include "hotspot/vm/reader.h"

/* Adds the target's threads that the dump lacks; unless `wants_all`, only those of the VM, and
 * one that crashed. */
void hs_read_other_threads(hs_reader *reader, bool wants_all);

#endif
