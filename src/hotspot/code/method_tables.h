/* What a ConstMethod has beside its bytecodes and lines. The layout's group `locals` is needed. */
#ifndef HS_HOTSPOT_CODE_METHOD_TABLES_H
#define HS_HOTSPOT_CODE_METHOD_TABLES_H

#include "hotspot/code/methods.h"

/* ExceptionTableElement and LocalVariableTableElement, which are read as they stand. */
typedef struct {
    uint16_t start, end, target, catch_type_index;
} hs_handler;

typedef struct {
    uint16_t start, length, name_index, descriptor_index, signature_index, slot;
} hs_table_variable;

typedef HS_LIST(hs_handler) hs_handlers;
typedef HS_LIST(hs_table_variable) hs_table_variables;

hs_address hs_const_method_of(const hs_reader *reader, const hs_method *method);
hs_handlers hs_read_handlers(hs_reader *reader, const hs_method *method, hs_arena *arena);
/* Empty unless the class was compiled with -g. */
hs_table_variables hs_read_variable_table(hs_reader *reader, const hs_method *method,
                                          hs_arena *arena);
/* Of its arguments and locals together. */
uint32_t hs_slot_count(hs_reader *reader, const hs_method *method);
/* These two give text in the arena for results, or NULL. */
const char *hs_method_symbol(hs_reader *reader, const hs_method *method, uint64_t index);
const char *hs_method_signature(hs_reader *reader, const hs_method *method);

#endif
