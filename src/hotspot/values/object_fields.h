/* The fields of an object or a class, as its source code has them. */
#ifndef HS_HOTSPOT_VALUES_OBJECT_FIELDS_H
#define HS_HOTSPOT_VALUES_OBJECT_FIELDS_H

#include "hotspot/meta/classes.h"
#include "model/descriptors.h"

typedef struct {
    uint32_t offset;         /* in the object, or for a static in the class's mirror */
    char descriptor;         /* its first letter */
    const char *name, *type; /* in the arena for results */
    const hs_class *holder;
} hs_object_field;

typedef HS_LIST(hs_object_field) hs_object_fields;

/* In the order of their declarations, with the inherited ones first. */
hs_object_fields hs_instance_fields(hs_reader *reader, const hs_class *class);
/* Those of the class itself. */
hs_object_fields hs_static_fields(hs_reader *reader, const hs_class *class);
/* `names` lists alternatives, divided by "|". A subclass's field hides its ancestor's. */
const hs_object_field *hs_field_named(const hs_object_fields *fields, const char *names);

#endif
