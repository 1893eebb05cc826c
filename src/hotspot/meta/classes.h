/* Classes: their names, their hierarchy, and the sizes of their objects. */
#ifndef HS_HOTSPOT_META_CLASSES_H
#define HS_HOTSPOT_META_CLASSES_H

#include "hotspot/vm/reader.h"

/* What has been read of a Klass. A variable named `klass` is the address of one. */
typedef struct {
    hs_address address;
    const char *name;      /* as jstack prints it */
    int32_t layout_helper; /* positive for an instance and negative for an array; see below */
} hs_class;

/* Access flags of fields and methods, as in a class file. */
enum { HS_ACC_STATIC = 0x8, HS_ACC_SYNCHRONIZED = 0x20, HS_ACC_NATIVE = 0x100 };

/* NULL unless `address` is that of a Klass. */
const hs_class *hs_class_at(hs_reader *reader, hs_address address);
const hs_class *hs_superclass(hs_reader *reader, const hs_class *class);
/* `class` or its ancestor of that name, or NULL. */
const hs_class *hs_ancestor_named(hs_reader *reader, const hs_class *class, const char *name);
/* Its direct subclass of that name, or NULL. `class` may be NULL. */
const hs_class *hs_subclass_named(hs_reader *reader, const hs_class *class, const char *name);

/* Returns false to stop. */
typedef bool hs_class_visitor(void *context, const hs_class *class);
/* Visits every loaded class, those of arrays too. */
void hs_visit_classes(hs_reader *reader, hs_class_visitor *visit, void *context);

/* klass.hpp: the layout helper of an instance is its size in bytes, with flags in the lowest bits.
 * That of an array is negative, and has four bytes. From the highest down: a tag for what it holds,
 * the size of its header, the type of its elements, and the logarithm of their size. */
enum {
    HS_LAYOUT_HELPER_FLAGS = 7,
    HS_LAYOUT_HELPER_HEADER_SHIFT = 16,
    HS_LAYOUT_HELPER_HEADER_MASK = 0xff,
    HS_LAYOUT_HELPER_LOG2_MASK = 15,
    /* The tag has two bits, or from JDK 28 on four. For oops they are 1000 either way. */
    HS_LAYOUT_HELPER_TAG_SHIFT = 28,
    HS_LAYOUT_HELPER_OOP_TAG = 8,
};

static inline uint64_t hs_instance_size(int32_t layout_helper)
{
    return (uint32_t)layout_helper & ~(uint32_t)HS_LAYOUT_HELPER_FLAGS;
}

static inline uint64_t hs_array_header_size(int32_t layout_helper)
{
    return (uint32_t)layout_helper >> HS_LAYOUT_HELPER_HEADER_SHIFT & HS_LAYOUT_HELPER_HEADER_MASK;
}

static inline unsigned hs_array_element_shift(int32_t layout_helper)
{
    return (uint32_t)layout_helper & HS_LAYOUT_HELPER_LOG2_MASK;
}

static inline bool hs_is_reference_array(int32_t layout_helper)
{
    return (uint32_t)layout_helper >> HS_LAYOUT_HELPER_TAG_SHIFT == HS_LAYOUT_HELPER_OOP_TAG;
}

#endif
