/* Java objects. An address here is an object's current one, whatever the collector; 0 is null. */
#ifndef HS_HOTSPOT_HEAP_OBJECTS_H
#define HS_HOTSPOT_HEAP_OBJECTS_H

#include "hotspot/meta/classes.h"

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

void hs_read_heap_format(hs_reader *reader);
/* Changes whenever a collection begins or ends. */
uint64_t hs_heap_epoch(hs_reader *reader);

/* From a full-width pointer that may be coloured, or out of date. */
hs_address hs_resolve(hs_reader *reader, uint64_t pointer);
hs_address hs_resolve_narrow(hs_reader *reader, uint32_t narrow);
/* Between collections, only what a moved object has left behind is marked as forwarded. */
bool hs_is_old_copy(hs_reader *reader, hs_address object);
/* From a slot in the heap. */
hs_address hs_load_reference(hs_reader *reader, hs_address slot);
/* From a field of one of the VM's structures that is an oop or an OopHandle. */
hs_address hs_load_root(hs_reader *reader, hs_address base, hs_field field);

static inline hs_address hs_widen(const hs_heap_format *heap, uint32_t narrow)
{
    return narrow ? heap->oop_base + ((uint64_t)narrow << heap->oop_shift) : 0;
}

static inline hs_address hs_klass_from_header(const hs_heap_format *heap, uint64_t mark,
                                              uint64_t next)
{
    if (!heap->compressed_classes)
        return next;
    uint64_t narrow = heap->compact_headers ? mark >> heap->header_klass_shift : (uint32_t)next;
    return narrow ? heap->klass_base + (narrow << heap->klass_shift) : 0;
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
int64_t hs_integer_field(hs_reader *reader, hs_address object, const hs_java_field *field,
                         size_t size, int64_t otherwise);
/* Where a static field of the Klass lies, or 0. */
hs_address hs_static_slot(hs_reader *reader, hs_address klass, const char *name);
/* Reads the first `size` bytes of many objects in one go. Null ones are passed over. */
void hs_fetch_objects(hs_reader *reader, const hs_address *objects, size_t count, size_t size);
/* A String or a char[] as UTF-8 in the arena for results, or NULL. */
const char *hs_java_string(hs_reader *reader, hs_address string);

/* The low bits of an instance's layout helper are flags. */
static inline uint64_t hs_instance_size(int32_t layout)
{
    return (uint32_t)layout & ~7U;
}

static inline uint64_t hs_array_header_size(int32_t layout)
{
    return (uint32_t)layout >> 16 & 0xff;
}

static inline unsigned hs_array_element_shift(int32_t layout)
{
    return (uint32_t)layout & 15;
}

/* klass.hpp: the tag has two bits, or four where there are flat arrays of value objects. */
static inline bool hs_is_reference_array(int32_t layout)
{
    return (uint32_t)layout >> 28 == 8;
}

#endif
