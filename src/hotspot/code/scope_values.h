/* The ScopeValues in an nmethod's debug information, as far as they are references. */
#ifndef HS_HOTSPOT_CODE_SCOPE_VALUES_H
#define HS_HOTSPOT_CODE_SCOPE_VALUES_H

#include "hotspot/code/code_cache.h"
#include "hotspot/vm/compressed_stream.h"

typedef enum {
    HS_VALUE_OTHER,
    HS_VALUE_IN_FRAME,        /* `at` bytes above sp */
    HS_VALUE_IN_REGISTER,     /* `at` is its VMReg */
    HS_VALUE_CONSTANT,        /* in the slot at `at` */
    HS_VALUE_SCALAR_REPLACED, /* never allocated; the slot at `at` holds its class's mirror */
} hs_scope_value_kind;

typedef struct {
    hs_scope_value_kind kind;
    bool is_narrow;
    uint64_t at;
} hs_scope_value;

hs_scope_value hs_read_location(hs_stream *stream);
/* `objects` is the offset of the PcDesc's pool of scalar replaced objects. */
hs_scope_value hs_read_scope_value(hs_stream *stream, const hs_code_blob *blob, uint64_t objects);

#endif
