/* fieldInfo.hpp. Up to JDK 20, a class has an array with six numbers of 16 bits for each field.
 *
 * From JDK 21 on it has a stream of UNSIGNED5 numbers: the count of declared fields and that of
 * injected ones; then for each field its name, signature, offset, access flags and VM flags, and
 * one more number for each of certain VM flags that is set. A declared field's name and signature
 * are indexes into the constant pool, an injected one's into the VM's own table of Symbols. */
#include "hotspot/meta/fields.h"

#include "hotspot/meta/symbol_text.h"
#include "hotspot/vm/compressed_stream.h"

#define FIELD_LIMIT 65535

/* The offset comes in two halves, above a tag. */
typedef struct {
    uint16_t access_flags, name_index, signature_index, initval_index, low_packed, high_packed;
} field_info;

_Static_assert(sizeof(field_info) == 12, "it is read from the target as it stands");

static void read_field_array(hs_reader *reader, const hs_class *class, hs_address pool,
                             hs_address data, hs_declared_fields *fields)
{
    unsigned tag_bits = reader->layout->field_array.tag_size & 15;
    uint64_t count =
        hs_get(reader->vm, class->address, reader->layout->field_array.java_fields_count);
    for (uint64_t i = 0; i < count && i < FIELD_LIMIT; i++) {
        field_info info;
        if (!hs_memory_read(&reader->vm->memory, data + i * sizeof info, &info, sizeof info))
            return;
        HS_PUSH(&reader->scratch, *fields,
                (hs_declared_field){
                    .name = hs_pool_symbol(reader, pool, info.name_index),
                    .signature = hs_pool_symbol(reader, pool, info.signature_index),
                    .is_static = info.access_flags & HS_ACC_STATIC,
                    .offset = ((uint32_t)info.high_packed << 16 | info.low_packed) >> tag_bits});
    }
}

/* The VM flags that each add a number to a field's entry. */
static uint32_t field_flags_with_number(const hs_layout *layout)
{
    uint64_t bits[] = {layout->field_stream.initialized, layout->field_stream.generic,
                       layout->field_stream.contended, layout->field_stream.flat,
                       layout->field_stream.null_marker};
    uint32_t mask = 0;
    for (size_t i = 0; i < HS_COUNT(bits); i++)
        mask |= bits[i] < 32 ? UINT32_C(1) << bits[i] : 0;
    return mask;
}

static void read_field_stream(hs_reader *reader, hs_address pool, hs_address data,
                              hs_declared_fields *fields)
{
    hs_vm *vm = reader->vm;
    uint32_t flags_with_number = field_flags_with_number(reader->layout);
    hs_address vm_symbols = reader->layout->injected_fields.vm_symbols.at;
    hs_stream stream = {vm, data};
    uint64_t declared = hs_stream_number(&stream), count = declared + hs_stream_number(&stream);
    if (count > declared && !hs_require(reader, reader->layout->injected_fields.missing,
                                        "the fields that the VM adds to classes cannot be read"))
        count = declared;
    for (uint64_t i = 0; i < count && count <= FIELD_LIMIT; i++) {
        hs_address symbols[2];
        for (size_t j = 0; j < HS_COUNT(symbols); j++) {
            uint64_t index = hs_stream_number(&stream);
            symbols[j] = i < declared ? hs_pool_symbol(reader, pool, index)
                                      : hs_word(vm, vm_symbols + 8 * index);
        }
        hs_declared_field field = {.name = symbols[0],
                                   .signature = symbols[1],
                                   .is_injected = i >= declared,
                                   .offset = hs_stream_number(&stream)};
        field.is_static = hs_stream_number(&stream) & HS_ACC_STATIC;
        uint32_t extras = hs_stream_number(&stream) & flags_with_number;
        for (; extras; extras &= extras - 1)
            hs_stream_number(&stream);
        HS_PUSH(&reader->scratch, *fields, field);
    }
}

hs_declared_fields hs_fields_of(hs_reader *reader, const hs_class *class)
{
    const hs_layout *layout = reader->layout;
    hs_declared_fields *fields = hs_map_get(&reader->declared_fields, class->address);
    if (fields)
        return *fields;
    fields = hs_map_put(&reader->scratch, &reader->declared_fields, class->address,
                        HS_NEW(&reader->scratch, hs_declared_fields));
    bool is_stream = layout->klass_fieldinfo_stream.exists;
    if (!fields || class->layout_helper <= 0 ||
        !hs_require(reader, is_stream ? layout->field_stream.missing : layout->field_array.missing,
                    "the fields of objects cannot be read"))
        return (hs_declared_fields){0};
    hs_address pool = hs_get(reader->vm, class->address, layout->klass_constants);
    hs_address data =
        hs_get(reader->vm, class->address, layout->klass_fields) + layout->array_bytes.at;
    if (is_stream)
        read_field_stream(reader, pool, data, fields);
    else
        read_field_array(reader, class, pool, data, fields);
    return *fields;
}

uint32_t hs_field_offset(hs_reader *reader, const hs_class *class, const char *name)
{
    hs_declared_fields fields = hs_fields_of(reader, class);
    HS_EACH (field, fields)
        if (hs_symbol_equals(reader, field->name, name))
            return field->offset;
    return 0;
}
