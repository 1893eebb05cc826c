/* What an nmethod's PcDescs say of an address between them.
 *
 * Unless the JVM runs with -XX:+DebugNonSafepoints, there is a PcDesc only at calls and
 * safepoint polls. The next one by address may belong to any inlined method: the compiler puts rare
 * paths at the end, and often a loop's poll before its body. */
#ifndef HS_HOTSPOT_STACK_SURROUNDINGS_H
#define HS_HOTSPOT_STACK_SURROUNDINGS_H

#include "hotspot/code/scopes.h"

typedef struct {
    /* The PcDescs that the code last passed and comes to next. NULL for the method's entry or exit,
     * and where that cannot be told. */
    const hs_site *before, *after;
    bool is_dense; /* the compiler described every instruction */
} hs_surroundings;

/* `pc` is in the body of the compiled method `blob`. */
hs_surroundings hs_find_surroundings(hs_reader *reader, const hs_code_blob *blob, hs_address pc);
/* How many scopes the two sides share, counted from the outermost: at least 1. */
size_t hs_count_shared_scopes(const hs_surroundings *around);
/* Whether both sides have this lock, so that the code between them has it too. */
bool hs_is_locked_throughout(const hs_surroundings *around, const hs_monitor_value *lock);

#endif
