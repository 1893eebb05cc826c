/* The public handle of a live JVM. */
#ifndef HS_JVM_JVM_H
#define HS_JVM_JVM_H

#include "attach/peer.h"
#include "base/clock.h"

#define HS_DUMP_TIMEOUT (10 * HS_SECOND)

#define HS_FIRST_VIRTUAL_RELEASE 19

struct hs_jvm {
    hs_peer peer;
    int64_t timeout; /* 0 for the defaults */
};

/* As hs_jvm_dump, but it reads from outside first, since only that tells who holds every lock. */
hs_error *hs_dump_with_owners(hs_jvm *jvm, unsigned flags, hs_dump **dump);
/* Starts the clock for a request: the caller's timeout, or else `usual`. */
hs_peer *hs_jvm_begin(hs_jvm *jvm, int64_t usual);

#endif
