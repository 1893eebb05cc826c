/* Adds to a dump what its threads wait on, and the JVM's vital signs. */
#ifndef HS_JVM_EXAMINATION_H
#define HS_JVM_EXAMINATION_H

#include "jvm/jvm.h"

/* As far as `flags` ask for it. What cannot be read is done without, since the dump is worth
 * having; it fails only for lack of memory. `sleepers` is as in hs_query. */
hs_error *hs_examine(hs_jvm *jvm, unsigned flags, const hs_map *sleepers, hs_dump *dump);

#endif
