/* Finds the threads that meet the same exception again and again. */
#ifndef HS_WAITS_HEAP_FAILURES_H
#define HS_WAITS_HEAP_FAILURES_H

#include "waits/heap/heap_look.h"

/* Sets their `fails_with`, unless an earlier look has seen more. */
void hs_find_failures(hs_heap_look *look);
/* It keeps failing and does not spin, but the dump does not show it between two attempts. */
bool hs_is_amid_attempt(const hs_thread *thread);

#endif
