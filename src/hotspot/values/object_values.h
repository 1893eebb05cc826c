/* Objects as values that can be shown. All that is made here is in the arena for results. */
#ifndef HS_HOTSPOT_VALUES_OBJECT_VALUES_H
#define HS_HOTSPOT_VALUES_OBJECT_VALUES_H

#include "hotspot/values/object_fields.h"
#include "model/value.h"

#define HS_UNREADABLE "it cannot be read"

typedef struct {
    size_t string_length;    /* in characters */
    size_t element_count;    /* of one array or collection */
    size_t value_count;      /* in all */
    uint64_t counting_steps; /* for a collection that records no size */
} hs_value_limits;

/* Zero-initialise, and set the first two. */
struct hs_value_reader {
    hs_reader *reader;
    hs_value_limits limits;
    size_t count, unreadable;
    bool is_spent;   /* values are left out, for their number or for lack of time */
    hs_map expanded; /* by address */
    /* A sentence on a class whose statics were read before they were all set. */
    const char *unready;
};

/* A new value, or NULL once there may be no more. */
hs_value *hs_take_value(hs_value_reader *values, const char *name, const char *type);
/* These two fill in what a value is, but not its members. */
void hs_read_reference(hs_value_reader *values, hs_value *value, hs_address object);
void hs_read_slot(hs_value_reader *values, hs_value *value, char descriptor, hs_address slot);
/* Adds an object's fields and elements, and theirs, down to `depth` levels. Here an enum constant
 * has its fields too, and a class its static ones. */
void hs_read_members(hs_value_reader *values, hs_value *value, unsigned depth);
/* Makes it the class, whose fields are the static ones. */
void hs_read_statics(hs_value_reader *values, hs_value *value, const hs_class *class,
                     unsigned depth);
/* Sets `unready` unless the class has been initialized. */
void hs_check_initialization(hs_value_reader *values, const hs_class *class);
/* The descriptor of the primitive that a class boxes, or 0. */
char hs_boxed_type(const hs_class *class);

#endif
