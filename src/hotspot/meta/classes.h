/* Classes: their names, and where their fields lie. */
#ifndef HS_HOTSPOT_META_CLASSES_H
#define HS_HOTSPOT_META_CLASSES_H

#include "hotspot/vm/reader.h"

typedef struct {
    hs_address address;
    const char *name; /* as jstack prints it */
    int32_t layout;   /* an instance's size if positive; an array's shape if negative */
} hs_class;

typedef struct {
    hs_address name, signature; /* Symbols */
    bool is_static;
    uint32_t offset;
} hs_declared_field;

typedef HS_LIST(hs_declared_field) hs_declared_fields;

/* NULL unless `address` is that of a Klass. */
const hs_class *hs_class_at(hs_reader *reader, hs_address address);
const hs_class *hs_superclass(hs_reader *reader, const hs_class *class);
/* `class` or its ancestor of that name, or NULL. */
const hs_class *hs_ancestor_named(hs_reader *reader, const hs_class *class, const char *name);
/* Its direct subclass of that name, or NULL. `class` may be NULL. */
const hs_class *hs_subclass_named(hs_reader *reader, const hs_class *class, const char *name);
/* Those that the class itself declares; from JDK 21 on, also those that the VM injects. */
hs_declared_fields hs_fields_of(hs_reader *reader, const hs_class *class);
/* The offset of a field that `class` itself declares, or 0. */
uint32_t hs_field_offset(hs_reader *reader, const hs_class *class, const char *name);

/* Returns false to stop. */
typedef bool hs_class_visitor(void *context, const hs_class *class);
/* Visits every loaded class, once some class has been read. */
void hs_visit_classes(hs_reader *reader, hs_class_visitor *visit, void *context);

/* The Symbol at `index` of a constant pool, or 0. */
hs_address hs_pool_symbol(hs_reader *reader, hs_address pool, uint64_t index);
/* Its text, in the arena for results, or NULL. */
char *hs_symbol_text(hs_reader *reader, hs_address symbol);

#endif
