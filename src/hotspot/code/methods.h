/* Methods: their names and line numbers. */
#ifndef HS_HOTSPOT_CODE_METHODS_H
#define HS_HOTSPOT_CODE_METHODS_H

#include "hotspot/meta/classes.h"

typedef struct {
    const hs_routine *routine;
    hs_address address, code;
    uint64_t code_size;
    const hs_class *holder;
    bool has_lines, is_synchronized, is_static;
    bool is_object_wait, is_continuation_entry, is_yield;
    bool is_hidden; /* from Java's own stack traces, though not from jstack's */
} hs_method;

/* Until this has found the flag on a method of Continuation that is known to have it, and not on
 * one that is known to lack it, no method counts as hidden. */
void hs_learn_hidden_flag(hs_reader *reader, hs_address continuation_klass);
/* NULL unless `address` is that of a Method. */
const hs_method *hs_method_at(hs_reader *reader, hs_address address);
int32_t hs_line_at(hs_reader *reader, const hs_method *method, int64_t bci);

#endif
