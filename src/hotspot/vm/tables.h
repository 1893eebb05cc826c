/* The tables in which HotSpot describes its own structures: fields, types and constants.
 *
 * They exist only while layout.c fills the layout. To read something by name, give it a row there.
 */
#ifndef HS_HOTSPOT_VM_TABLES_H
#define HS_HOTSPOT_VM_TABLES_H

#include "access/memory.h"
#include "hotspot/vm/field.h"

typedef struct {
    hs_arena arena;
    hs_map entries;
    hs_address names; /* where their names lie among libjvm's constant strings */
} hs_tables;

hs_error *hs_tables_read(hs_memory *memory, hs_tables *tables);
void hs_tables_free(hs_tables *tables);

/* `names` lists alternatives, as in "nmethod::_method|CompiledMethod::_method". */
hs_field hs_tables_field(const hs_tables *tables, const char *names);
/* 0 if there is no such type. */
uint64_t hs_tables_size(const hs_tables *tables, const char *names);
int64_t hs_tables_constant(const hs_tables *tables, const char *names, int64_t otherwise);

#endif
