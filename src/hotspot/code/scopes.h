/* What a code address means in Java: methods, lines and locks. */
#ifndef HS_HOTSPOT_CODE_SCOPES_H
#define HS_HOTSPOT_CODE_SCOPES_H

#include "hotspot/code/code_cache.h"

/* Where compiled code keeps a reference. */
typedef struct {
    enum {
        HS_VALUE_OTHER,
        HS_VALUE_IN_FRAME,        /* `at` bytes above sp */
        HS_VALUE_IN_REGISTER,     /* `at` is the VM's number for it */
        HS_VALUE_CONSTANT,        /* in the slot at `at` */
        HS_VALUE_SCALAR_REPLACED, /* never allocated; the slot at `at` holds the mirror of its class
                                   */
    } kind;
    bool is_narrow;
    uint64_t at;
} hs_value;

typedef struct {
    hs_value owner, basic_lock;
    bool is_eliminated;
} hs_compiled_lock;

typedef struct {
    const hs_method *method;
    int32_t bci, line;
    HS_LIST(hs_compiled_lock) locks; /* outermost first */
} hs_scope;

typedef struct {
    const hs_blob *blob;      /* NULL in the interpreter */
    HS_LIST(hs_scope) scopes; /* innermost first; none in a stub */
    bool is_exact;            /* the compiler described this very address */
} hs_site;

/* NULL outside the code cache. Between described addresses, the next one stands in. */
const hs_site *hs_compiled_site(hs_reader *reader, hs_address pc);
/* The first address at or after `pc` that the compiler described; or with a `direction` of -1, the
 * last one before it. 0 if there is none. */
hs_address hs_recorded_pc(hs_reader *reader, const hs_blob *blob, hs_address pc, int direction);
/* NULL unless `bcp` points into the method. */
const hs_site *hs_interpreted_site(hs_reader *reader, hs_address method, hs_address bcp);

#endif
