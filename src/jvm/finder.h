/* Which processes a repeated search for JVMs can pass over. */
#ifndef HS_JVM_FINDER_H
#define HS_JVM_FINDER_H

#include "hotstack.h"

/* Forgets the processes that the last search did not meet. */
void hs_begin_search(hs_jvm_finder *finder);
/* Call it for each process of the folder `proc`. */
bool hs_is_worth_a_look(hs_jvm_finder *finder, int proc, pid_t pid);
/* That one is a JVM, and needs no further look. */
void hs_note_found(hs_jvm_finder *finder, pid_t pid);

#endif
