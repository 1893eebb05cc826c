/* Cycles of threads that wait for each other. */
#ifndef HS_MODEL_DEADLOCKS_H
#define HS_MODEL_DEADLOCKS_H

#include "model/dump.h"

/* Follows each thread's wait, and groups and orders the result as jstack does. Those of
 * `first`, which may be NULL, are followed first, and need not be in the dump's list. */
void hs_find_deadlocks(hs_dump *dump, const hs_threads *first);

#endif
