#include "hotspot/meta/classes.h"

#include "base/text.h"
#include "hotspot/heap/monitors.h"
#include "hotspot/heap/objects.h"
#include "hotspot/vm/compressed_stream.h"

#include <inttypes.h>

#define ANCESTOR_LIMIT 1000
#define CLASS_LIMIT ((size_t)4 << 20)
#define SIBLING_LIMIT 65536
#define FIELD_LIMIT 65535
#define ACCESS_STATIC 8
#define SURROGATE_START 0xed

hs_address hs_pool_symbol(hs_reader *reader, hs_address pool, uint64_t index)
{
    if (index == 0 || index >= hs_get(reader->vm, pool, reader->layout->constant_pool_length))
        return 0;
    return hs_word(reader->vm, pool + reader->layout->constant_pool_size + 8 * index) &
           ~UINT64_C(1);
}

/* The JVM writes each half of a pair on its own, which is not UTF-8. */
static void join_surrogates(char *text, size_t length)
{
    HS_AUTO_BUFFER hs_buffer joined = {0};
    for (const char *rest = text; rest < text + length;)
        hs_add_character(&joined, hs_decode_character(&rest, text + length));
    if (!joined.failed && joined.length < length)
        memcpy(text, hs_buffer_text(&joined), joined.length + 1);
}

char *hs_symbol_text(hs_reader *reader, hs_address symbol)
{
    size_t length =
        symbol ? (uint16_t)hs_get(reader->vm, symbol, reader->layout->symbol_length) : 0;
    char *text = length ? hs_arena_array(reader->results, length + 1, 1) : NULL;
    if (!text ||
        !hs_memory_read(&reader->vm->memory, symbol + reader->layout->symbol_body.at, text, length))
        return NULL;
    if (strlen(text) != length) /* the JVM's UTF-8 has no NUL byte */
        return NULL;
    if (memchr(text, SURROGATE_START, length))
        join_surrogates(text, length);
    return text;
}

static bool symbol_equals(hs_reader *reader, hs_address symbol, const char *text)
{
    char copy[128];
    size_t length = strlen(text);
    return symbol && length <= sizeof copy &&
           hs_get(reader->vm, symbol, reader->layout->symbol_length) == length &&
           hs_memory_read(&reader->vm->memory, symbol + reader->layout->symbol_body.at, copy,
                          length) &&
           memcmp(copy, text, length) == 0;
}

/* A class finds itself among its primary supertypes, or else uses its cache of secondary ones. */
static bool looks_like_klass(hs_reader *reader, hs_address address)
{
    uint64_t check = hs_get(reader->vm, address, reader->layout->klass_super_check_offset);
    return address % 8 == 0 &&
           (check == reader->layout->klass_secondary_super_cache.at ||
            (check > 0 && check < 256 && hs_word(reader->vm, address + check) == address));
}

/* Lambdas and their like have a suffix that makes their name unique. */
static const char *add_suffix(hs_reader *reader, const hs_class *class, char *name)
{
    hs_vm *vm = reader->vm;
    char *plus = strrchr(name, '+');
    const char *digits = plus && vm->release >= 15 ? hs_after(plus, "+0x") : NULL;
    if (digits && !digits[strspn(digits, "0123456789abcdef;")])
        *plus = '/';
    if (class->layout <= 0 || !(hs_get(vm, class->address, reader->layout->klass_misc_flags) &
                                reader->layout->klass_misc_is_anonymous))
        return name;
    if (vm->release > 10)
        return hs_arena_format(reader->results, "%s/0x%016" PRIx64, name, class->address);
    /* Older VMs make up the number when they first print the name. Until then there is none. */
    uint64_t hash = hs_identity_hash(reader, hs_mirror_of(reader, class));
    return hash ? hs_arena_format(reader->results, "%s/%" PRIu64, name, hash) : name;
}

const hs_class *hs_class_at(hs_reader *reader, hs_address address)
{
    hs_class *class = hs_map_get(&reader->classes, address);
    if (class || !address || !looks_like_klass(reader, address))
        return class;
    char *name = hs_symbol_text(reader, hs_get(reader->vm, address, reader->layout->klass_name));
    if (!name || !(class = HS_NEW(&reader->scratch, hs_class)))
        return NULL;
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    class->address = address;
    class->layout = (int32_t)hs_get(reader->vm, address, reader->layout->klass_layout_helper);
    class->name = add_suffix(reader, class, name);
    return hs_map_put(&reader->scratch, &reader->classes, address, class);
}

const hs_class *hs_superclass(hs_reader *reader, const hs_class *class)
{
    return hs_class_at(reader, hs_get(reader->vm, class->address, reader->layout->klass_super));
}

const hs_class *hs_ancestor_named(hs_reader *reader, const hs_class *class, const char *name)
{
    for (int i = 0; class && i < ANCESTOR_LIMIT; i++, class = hs_superclass(reader, class))
        if (hs_equal(class->name, name))
            return class;
    return NULL;
}

const hs_class *hs_subclass_named(hs_reader *reader, const hs_class *class, const char *name)
{
    hs_vm *vm = reader->vm;
    if (reader->layout->class_tree.missing)
        return NULL;
    hs_address next = class ? hs_get(vm, class->address, reader->layout->class_tree.subklass) : 0;
    for (size_t i = 0; i < SIBLING_LIMIT && (class = hs_class_at(reader, next)); i++) {
        if (hs_equal(class->name, name))
            return class;
        next = hs_get(vm, next, reader->layout->class_tree.next_sibling);
    }
    return NULL;
}

/* Each class links to its first subclass and to its next sibling, all under Object. */
void hs_visit_classes(hs_reader *reader, hs_class_visitor *visit, void *context)
{
    hs_vm *vm = reader->vm;
    if (!hs_require(reader, reader->layout->class_tree.missing,
                    "the loaded classes cannot be listed"))
        return;
    const hs_class *class = NULL;
    for (size_t i = 0; !class && i < reader->classes.capacity; i++)
        class = hs_ancestor_named(reader, reader->classes.slots[i].value, "java.lang.Object");
    hs_field links[] = {reader->layout->class_tree.next_sibling,
                        reader->layout->class_tree.subklass};
    HS_LIST(const hs_class *) waiting = {0};
    for (size_t visited = 0; class && visited < CLASS_LIMIT && visit(context, class); visited++) {
        for (size_t i = 0; i < HS_COUNT(links); i++) {
            const hs_class *next = hs_class_at(reader, hs_get(vm, class->address, links[i]));
            if (next)
                HS_PUSH(&reader->scratch, waiting, next);
        }
        class = waiting.count ? waiting.items[--waiting.count] : NULL;
    }
}

/* Up to JDK 20: access, name, signature, initial value, and the offset in two halves. */
static void read_field_array(hs_reader *reader, const hs_class *class, hs_address pool,
                             hs_address data, hs_declared_fields *fields)
{
    unsigned tag_bits = reader->layout->field_array.tag_size & 15;
    uint64_t count =
        hs_get(reader->vm, class->address, reader->layout->field_array.java_fields_count);
    for (uint64_t i = 0; i < count && i < FIELD_LIMIT; i++) {
        uint16_t slots[6];
        if (!hs_memory_read(&reader->vm->memory, data + i * sizeof slots, slots, sizeof slots))
            return;
        HS_PUSH(&reader->scratch, *fields,
                (hs_declared_field){
                    hs_pool_symbol(reader, pool, slots[1]), hs_pool_symbol(reader, pool, slots[2]),
                    slots[0] & ACCESS_STATIC, ((uint32_t)slots[5] << 16 | slots[4]) >> tag_bits});
    }
}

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
        hs_declared_field field = {
            .name = symbols[0], .signature = symbols[1], .offset = hs_stream_number(&stream)};
        field.is_static = hs_stream_number(&stream) & ACCESS_STATIC;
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
    if (!fields || class->layout <= 0 ||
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
        if (symbol_equals(reader, field->name, name))
            return field->offset;
    return 0;
}
