/* What a code address means in Java: methods, lines and locks.
 *
 * An nmethod has a sorted array of PcDescs, one for each address that the compiler described. Each
 * leads into the scopes data, to a chain of ScopeDescs with one for each method that is inlined
 * there:
 *
 *     PcDesc                 ScopeDesc, innermost       ScopeDesc, outermost
 *       pc offset         .->  sender ---------------->   sender: 0
 *       scope offset ----'     method, bci                the nmethod's own method, bci
 *       objects offset         locals, expressions        ...
 *                              monitors --> a count, and that many MonitorValues
 *
 * All of it is compressed numbers, and an offset of 0 means none. Methods and constant objects are
 * indexes, from 1, into the nmethod's metadata and oops. The objects are the scalar replaced ones.
 */
#ifndef HS_HOTSPOT_CODE_SCOPES_H
#define HS_HOTSPOT_CODE_SCOPES_H

#include "hotspot/code/scope_values.h"

/* A MonitorValue: the object, and the BasicLock in the frame. */
typedef struct {
    hs_scope_value owner, basic_lock;
    bool is_eliminated; /* the compiler has left the locking out */
} hs_monitor_value;

/* A ScopeDesc; or the one method of an interpreted frame. */
typedef struct {
    const hs_method *method;
    int32_t bci, line;
    uint32_t locals, objects;           /* offsets in the scopes data, for hs_read_scope_values */
    HS_LIST(hs_monitor_value) monitors; /* outermost first */
} hs_scope_desc;

/* One address in Java code, which all frames that stand there share. */
typedef struct {
    const hs_code_blob *blob;      /* NULL in the interpreter */
    HS_LIST(hs_scope_desc) scopes; /* innermost first; none in a stub */
    bool is_exact;                 /* a PcDesc is at this very address, or none is needed */
} hs_site;

/* NULL outside the code cache. Between PcDescs, the next one stands in. */
const hs_site *hs_compiled_site(hs_reader *reader, hs_address pc);
/* The pc of the first PcDesc at or after `pc`, or of the last one before it; or 0. */
hs_address hs_next_pc_desc(hs_reader *reader, const hs_code_blob *blob, hs_address pc);
hs_address hs_previous_pc_desc(hs_reader *reader, const hs_code_blob *blob, hs_address pc);
/* NULL unless `bcp` points into the method. */
const hs_site *hs_interpreted_site(hs_reader *reader, hs_address method, hs_address bcp);

#endif
