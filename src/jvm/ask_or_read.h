/* Whether a dump is asked for by Dynamic Attach or read from outside, and what follows if one way
 * fails. */
#ifndef HS_JVM_ASK_OR_READ_H
#define HS_JVM_ASK_OR_READ_H

#include "jvm/jvm.h"

typedef struct {
    unsigned flags;    /* HS_DUMP_... */
    bool wants_owners; /* of every lock: only a reading from outside tells them all */
    /* If set, the JVM's own text goes there as it comes, if that is what answers; no dump is then
     * given. */
    const hs_sink *text;
    const hs_map *sleepers; /* as in hs_query */
} hs_dump_request;

hs_error *hs_ask_or_read(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump);

#endif
