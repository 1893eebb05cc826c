/* The fields that a class declares, and where they lie. */
#ifndef HS_HOTSPOT_META_FIELDS_H
#define HS_HOTSPOT_META_FIELDS_H

#include "hotspot/meta/classes.h"
#include "model/descriptors.h"

typedef struct {
    hs_address name, signature; /* Symbols */
    bool is_static;
    bool is_injected; /* by the VM */
    uint32_t offset;
} hs_declared_field;

typedef HS_LIST(hs_declared_field) hs_declared_fields;

/* Those that the class itself declares; from JDK 21 on, also those that the VM injects. */
hs_declared_fields hs_fields_of(hs_reader *reader, const hs_class *class);
/* The offset of a field that `class` itself declares, or 0. */
uint32_t hs_field_offset(hs_reader *reader, const hs_class *class, const char *name);

static inline bool hs_holds_reference(hs_reader *reader, const hs_declared_field *field)
{
    return hs_is_reference_type(
        (char)hs_vm_read(reader->vm, field->signature + reader->layout->symbol_body.at, 1));
}

#endif
