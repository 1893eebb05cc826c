#include "hotspot/heap/objects.h"

#include "base/file.h"
#include "base/text.h"
#include "hotspot/meta/fields.h"
#include "hotspot/vm/mark_word.h"

#include <stdlib.h>

#define SMALL_OBJECT_SIZE 128
/* Longer names are cut short. */
#define STRING_LIMIT ((uint64_t)1 << 16)
/* Spreads the addresses of fields, so that adding that of a class gives a key of its own. */
#define KEY_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

const hs_class *hs_class_of(hs_reader *reader, hs_address object)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    if (!object || object % 8)
        return NULL;
    const hs_heap_format *heap = &reader->heap;
    uint64_t mark = heap->compact_headers ? hs_word(reader->vm, object) : 0;
    uint64_t next = heap->compact_headers ? 0 : hs_word(reader->vm, object + HS_MARK_SIZE);
    return hs_class_at(reader, hs_klass_from_header(heap, mark, next));
}

hs_address hs_mirror_of(hs_reader *reader, const hs_class *class)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    return hs_load_root(reader, class->address, reader->layout->klass_java_mirror);
}

const hs_class *hs_mirrored_class(hs_reader *reader, hs_address mirror)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    return hs_class_at(reader, hs_word(reader->vm, mirror + reader->heap.mirror_klass_offset));
}

/* The mirror of a primitive type has no class, only that of its array. */
static const char *primitive_name(hs_reader *reader, hs_address mirror)
{
    static const char *const names[] = {"[Z", "boolean", "[B", "byte",  "[C", "char",
                                        "[S", "short",   "[I", "int",   "[J", "long",
                                        "[F", "float",   "[D", "double"};
    if (!hs_require(reader, reader->layout->primitive_mirror.missing,
                    "primitive types cannot be named"))
        return NULL;
    uint64_t offset = hs_static(reader->vm, reader->layout->primitive_mirror.array_klass_offset);
    hs_address array_klass;
    if (!hs_try_read(reader->vm, mirror + offset, sizeof array_klass, &array_klass)) {
        reader->unresolved++;
        return NULL;
    }
    const hs_class *array = hs_class_at(reader, array_klass);
    for (size_t i = 0; array && i < HS_COUNT(names); i += 2)
        if (hs_equal(array->name, names[i]))
            return names[i + 1];
    return "void";
}

hs_object hs_describe_object(hs_reader *reader, hs_address object)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    const hs_class *class = hs_class_of(reader, object);
    hs_object description = {.address = object % 8 ? 0 : object,
                             .class_name = class ? class->name : NULL};
    reader->unresolved += !class;
    if (class && hs_equal(class->name, "java.lang.Class")) {
        const hs_class *mirrored = hs_mirrored_class(reader, object);
        description.mirror_of = mirrored ? mirrored->name : primitive_name(reader, object);
    }
    return description;
}

hs_address hs_field_slot(hs_reader *reader, hs_address object, const hs_java_field *field)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    const hs_class *class = hs_class_of(reader, object);
    reader->unresolved += object && !class;
    if (!class)
        return 0;
    uint64_t key = class->address + (uintptr_t)field * KEY_MULTIPLIER;
    uint32_t *offset = hs_map_get(&reader->fields, key);
    if (!offset) {
        const hs_class *declaring = hs_ancestor_named(reader, class, field->class_name);
        if (!(offset = hs_map_put(&reader->scratch, &reader->fields, key,
                                  HS_NEW(&reader->scratch, uint32_t))))
            return 0;
        *offset = declaring ? hs_field_offset(reader, declaring, field->name) : 0;
        if (declaring && !*offset && field->is_needed)
            hs_lose(reader,
                    hs_arena_format(&reader->scratch,
                                    "this JDK's %s has no field %s: what depends on it is missing",
                                    field->class_name, field->name));
    }
    return *offset ? object + *offset : 0;
}

hs_address hs_reference_field(hs_reader *reader, hs_address object, const hs_java_field *field)
{
    hs_address slot = hs_field_slot(reader, object, field);
    return slot ? hs_load_oop(reader, slot) : 0;
}

int64_t hs_integer_field(hs_reader *reader, hs_address object, const hs_java_field *field,
                         size_t size, int64_t otherwise)
{
    hs_address slot = hs_field_slot(reader, object, field);
    uint64_t value;
    if (slot && hs_try_read(reader->vm, slot, size, &value))
        return hs_sign_extend(value, size);
    reader->unresolved += slot != 0;
    return otherwise;
}

hs_address hs_static_slot(hs_reader *reader, hs_address klass, const char *name)
{
    const hs_class *class = hs_class_at(reader, klass);
    uint32_t offset = class ? hs_field_offset(reader, class, name) : 0;
    return offset ? hs_mirror_of(reader, class) + offset : 0;
}

hs_address hs_static_reference(hs_reader *reader, hs_address klass, const char *name)
{
    hs_address slot = hs_static_slot(reader, klass, name);
    return slot ? hs_load_oop(reader, slot) : 0;
}

void hs_fetch_objects(hs_reader *reader, const hs_address *objects, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        if (objects[i])
            hs_memory_want(&reader->vm->memory, objects[i], size);
    hs_memory_fetch(&reader->vm->memory);
}

hs_address hs_fetch_reference_field(hs_reader *reader, hs_address object,
                                    const hs_java_field *field)
{
    hs_fetch_objects(reader, &object, 1, SMALL_OBJECT_SIZE);
    return hs_reference_field(reader, object, field);
}

bool hs_read_array(hs_reader *reader, hs_address object, hs_array *array)
{
    const hs_class *class = hs_class_of(reader, object);
    uint64_t length;
    if (!class || class->layout_helper >= 0 || *class->name != '[' ||
        !hs_try_read(reader->vm, object + reader->heap.length_offset, 4, &length) ||
        length > INT32_MAX)
        return false;
    *array = (hs_array){.elements = object + hs_array_header_size(class->layout_helper),
                        .length = length,
                        .element_shift = hs_array_element_shift(class->layout_helper),
                        .descriptor = class->name[1]};
    return true;
}

static bool is_high_surrogate(uint16_t unit)
{
    return (unit & 0xfc00) == 0xd800;
}

const char *hs_read_characters(hs_reader *reader, hs_address object, bool is_latin1, uint64_t limit,
                               uint64_t *length)
{
    hs_array array;
    if (!hs_read_array(reader, object, &array) ||
        !(array.descriptor == 'C' || array.descriptor == 'B'))
        return NULL;
    size_t width = is_latin1 ? 1 : 2;
    *length = (array.length << array.element_shift) / width;
    size_t count = *length < limit ? *length : limit;
    HS_AUTO_FREE uint16_t *units = malloc((count + 1) * sizeof *units);
    if (!units || !hs_memory_read(&reader->vm->memory, array.elements, units, count * width))
        return NULL;
    for (size_t i = count; width == 1 && i-- > 0;)
        units[i] = ((const uint8_t *)units)[i];
    if (count && count < *length && is_high_surrogate(units[count - 1]))
        count--;
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_add_utf16(&text, units, count);
    return hs_arena_string(reader->results, hs_buffer_text(&text));
}

const char *hs_read_string(hs_reader *reader, hs_address string, uint64_t limit, uint64_t *length)
{
    static const hs_java_field value = HS_FIELD("java.lang.String", "value"),
                               coder = HS_OPTIONAL_FIELD("java.lang.String", "coder");
    hs_array array;
    /* A coder of 0 means Latin-1. Any other string is in UTF-16. */
    if (hs_field_slot(reader, string, &value))
        return hs_read_characters(reader, hs_reference_field(reader, string, &value),
                                  !hs_integer_field(reader, string, &coder, 1, 1), limit, length);
    return hs_read_array(reader, string, &array) && array.descriptor == 'C'
               ? hs_read_characters(reader, string, false, limit, length)
               : NULL;
}

const char *hs_java_string(hs_reader *reader, hs_address string)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    return hs_read_string(reader, string, STRING_LIMIT, &(uint64_t){0});
}
