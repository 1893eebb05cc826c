/* Java objects: their classes, their fields, and strings. */
#ifndef HS_HOTSPOT_HEAP_OBJECTS_H
#define HS_HOTSPOT_HEAP_OBJECTS_H

#include "hotspot/heap/oops.h"
#include "hotspot/meta/classes.h"

#define HS_STACK_CHUNK_CLASS "jdk.internal.vm.StackChunk"

/* A field by its declaring class. Define these statically: their address is the cache's key. */
typedef struct {
    const char *class_name, *name;
    bool is_needed; /* every release has it: a class that lacks it makes the dump partial */
} hs_java_field;

#define HS_FIELD(class_name, name)                                                                 \
    {                                                                                              \
        class_name, name, true                                                                     \
    }
#define HS_OPTIONAL_FIELD(class_name, name)                                                        \
    {                                                                                              \
        class_name, name, false                                                                    \
    }

/* NULL if no object is there. */
const hs_class *hs_class_of(hs_reader *reader, hs_address object);
hs_address hs_mirror_of(hs_reader *reader, const hs_class *class);
const hs_class *hs_mirrored_class(hs_reader *reader, hs_address mirror);
/* Counts an object that has no class as unresolved. */
hs_object hs_describe_object(hs_reader *reader, hs_address object);

/* Where the field lies, or 0 if the object has none such. Counts an unresolved object too. */
hs_address hs_field_slot(hs_reader *reader, hs_address object, const hs_java_field *field);
hs_address hs_reference_field(hs_reader *reader, hs_address object, const hs_java_field *field);
/* `otherwise` if the object has no such field; also if it cannot be read, which counts as an
 * unresolved object. */
int64_t hs_integer_field(hs_reader *reader, hs_address object, const hs_java_field *field,
                         size_t size, int64_t otherwise);
/* Where a static field of the Klass lies, or 0. */
hs_address hs_static_slot(hs_reader *reader, hs_address klass, const char *name);
hs_address hs_static_reference(hs_reader *reader, hs_address klass, const char *name);
/* Reads the first `size` bytes of many objects in one go. Null ones are passed over. */
void hs_fetch_objects(hs_reader *reader, const hs_address *objects, size_t count, size_t size);
/* A String or a char[] as UTF-8 in the arena for results, or NULL. */
const char *hs_java_string(hs_reader *reader, hs_address string);
/* The same for its first `limit` characters. `*length` is the number that it has. */
const char *hs_read_string(hs_reader *reader, hs_address string, uint64_t limit, uint64_t *length);
/* The same from the array of a String. */
const char *hs_read_characters(hs_reader *reader, hs_address object, bool is_latin1, uint64_t limit,
                               uint64_t *length);

typedef struct {
    hs_address elements;
    uint64_t length;
    unsigned element_shift;
    char descriptor; /* the first letter of its elements' */
} hs_array;

/* False unless an array is there. */
bool hs_read_array(hs_reader *reader, hs_address object, hs_array *array);

static inline hs_address hs_element_slot(const hs_array *array, uint64_t index)
{
    return array->elements + (index << array->element_shift);
}
/* Fetches a small object, and reads one of its fields. With `wants_fresh_pages`, this is safe
 * for an object that is newer than the cache. */
hs_address hs_fetch_reference_field(hs_reader *reader, hs_address object,
                                    const hs_java_field *field);

#endif
