/* The ScopeValues in an nmethod's debug information: where each of a method's values is. */
#ifndef HS_HOTSPOT_CODE_SCOPE_VALUES_H
#define HS_HOTSPOT_CODE_SCOPE_VALUES_H

#include "hotspot/code/code_cache.h"
#include "hotspot/vm/compressed_stream.h"

typedef enum {
    HS_SCOPE_DEAD,            /* the compiler has dropped it */
    HS_SCOPE_IN_FRAME,        /* `at` bytes above sp */
    HS_SCOPE_IN_REGISTER,     /* `at` is its VMReg */
    HS_SCOPE_CONSTANT_NUMBER, /* `at` has its bits */
    HS_SCOPE_CONSTANT_OOP,    /* in the slot at `at`; null if that is 0 */
    HS_SCOPE_SCALAR_REPLACED, /* never allocated; the slot at `at` holds its class's mirror */
} hs_scope_value_kind;

typedef struct hs_scope_object hs_scope_object;

typedef struct {
    hs_scope_value_kind kind;
    bool is_oop, is_narrow;
    uint64_t at;
    const hs_scope_object *object; /* of one that is scalar replaced */
} hs_scope_value;

typedef HS_LIST(hs_scope_value) hs_scope_values;

/* An ObjectValue, whose values are its fields; or an ObjectMergeValue, whose values are the objects
 * that it may be. */
struct hs_scope_object {
    hs_address mirror_slot;
    hs_scope_values values;
    bool is_merge;
    hs_scope_value selector, merge_pointer;
};

hs_scope_value hs_read_location(hs_stream *stream);
/* `objects` is the offset of the PcDesc's pool of scalar replaced objects. The result has no
 * `object`. */
hs_scope_value hs_read_scope_value(hs_stream *stream, const hs_code_blob *blob, uint64_t objects);
/* The list at `offset` of the scopes data, in the scratch arena; empty if it cannot be read. */
hs_scope_values hs_read_scope_values(hs_reader *reader, const hs_code_blob *blob, uint64_t offset,
                                     uint64_t objects);

#endif
