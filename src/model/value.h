/* Making the values of variables, fields and elements. hotstack.h has their type. */
#ifndef HS_MODEL_VALUE_H
#define HS_MODEL_VALUE_H

#include "base/arena.h"

#define HS_VALUE_KIND_COUNT (HS_VALUE_OBJECT + 1)

/* Zero-initialise. */
typedef struct {
    const hs_value *first;
    hs_value *last;
} hs_value_list;

/* NULL when memory runs out. */
hs_value *hs_new_value(hs_arena *arena, const char *name, const char *type);
/* `value` may be NULL. */
void hs_append_value(hs_value_list *list, hs_value *value);
void hs_set_unavailable(hs_value *value, const char *reason);
/* `descriptor` is the letter of its type. Bits above those of the type do not count. */
void hs_set_primitive(hs_arena *arena, hs_value *value, char descriptor, uint64_t bits);
const char *hs_float_text(hs_arena *arena, double number, bool is_float);
/* Continues `hash` over a list of values and their members. */
uint64_t hs_hash_values(uint64_t hash, const hs_value *first);

#endif
