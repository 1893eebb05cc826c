/* A dump of a live JVM, with no help from it. */
#ifndef HS_SNAPSHOT_OUTSIDE_H
#define HS_SNAPSHOT_OUTSIDE_H

#include "model/dump.h"
#include "proc/process.h"

hs_error *hs_dump_from_outside(hs_process *process, unsigned flags, hs_dump **dump);

#endif
