#include "hotspot/vitals/flags.h"

#include "base/text.h"
#include "hotspot/vitals/vital_sources.h"
#include "model/value.h"

#include <inttypes.h>
#include <stdlib.h>

#define FLAG_LIMIT 10000
#define ARGUMENT_LIMIT 4096
#define DEFAULT "default"
#define ERGONOMIC "ergonomic"

/* jvmFlag.hpp: a flag's attributes. One for developers only is a constant in a product build. */
enum {
    ORIGIN_MASK = 0xf,
    PRODUCT_KINDS = 0xf0,
    DEVELOPER_KINDS = 0x300,
    WAS_ON_COMMAND_LINE = 1 << 17, /* from JDK 9 on; the VM may have adjusted it since */
    COMMAND_LINE_ORIGIN = 1,
    ERGONOMIC_ORIGIN = 5,
};

typedef struct {
    const char *name;
    hs_value_kind kind;
    uint8_t size;
    bool is_signed;
} flag_type;

/* Up to JDK 15 a flag has the name of its type. Later ones have an index into this order. */
static const flag_type types[] = {
    {"bool", HS_VALUE_BOOLEAN, 1, false},   {"int", HS_VALUE_INTEGER, 4, true},
    {"uint", HS_VALUE_INTEGER, 4, false},   {"intx", HS_VALUE_INTEGER, 8, true},
    {"uintx", HS_VALUE_INTEGER, 8, false},  {"uint64_t", HS_VALUE_INTEGER, 8, false},
    {"size_t", HS_VALUE_INTEGER, 8, false}, {"double", HS_VALUE_FLOAT, 8, true},
    {"ccstr", HS_VALUE_STRING, 8, false},   {"ccstrlist", HS_VALUE_STRING, 8, false},
};

static const flag_type *type_of(hs_vm *vm, hs_address flag)
{
    hs_field field = vm->layout.flag_values.type;
    uint64_t type = hs_get(vm, flag, field);
    if (field.size < sizeof(hs_address))
        return type < HS_COUNT(types) ? &types[type] : NULL;
    char name[16];
    hs_memory_string(&vm->memory, type, name, sizeof name);
    for (size_t i = 0; i < HS_COUNT(types); i++)
        if (hs_equal(types[i].name, name))
            return &types[i];
    return NULL;
}

static const char *value_text(hs_reader *reader, const flag_type *type, hs_address address)
{
    uint64_t bits;
    double number;
    if (!type || !hs_try_read(reader->vm, address, type->size, &bits))
        return NULL;
    switch (type->kind) {
    case HS_VALUE_BOOLEAN:
        return bits ? "true" : "false";
    case HS_VALUE_FLOAT:
        memcpy(&number, &bits, sizeof number);
        return hs_float_text(reader->results, number, false);
    case HS_VALUE_STRING:
        return bits ? hs_read_c_string(reader, bits) : "";
    default:
        return type->is_signed
                   ? hs_arena_format(reader->results, "%" PRId64, hs_sign_extend(bits, type->size))
                   : hs_arena_format(reader->results, "%" PRIu64, bits);
    }
}

static const char *origin_of(const hs_vm *vm, uint64_t attributes)
{
    static const char *const origins[] = {DEFAULT,  "command line", "environment",
                                          "file",   "management",   ERGONOMIC,
                                          "attach", "internal",     "image"};
    uint64_t origin = attributes & ORIGIN_MASK;
    if (origin == ERGONOMIC_ORIGIN && vm->release > 8 && attributes & WAS_ON_COMMAND_LINE)
        origin = COMMAND_LINE_ORIGIN;
    return origin < HS_COUNT(origins) ? origins[origin] : "other";
}

static int rank_of(const hs_flag *flag)
{
    return 2 * hs_equal(flag->origin, DEFAULT) + hs_equal(flag->origin, ERGONOMIC);
}

static int compare_flags(const void *left_item, const void *right_item)
{
    const hs_flag *left = left_item, *right = right_item;
    int order = rank_of(left) - rank_of(right);
    return order ? order : strcmp(left->name, right->name);
}

hs_flags hs_read_flags(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_flags flags = {0};
    if (!hs_require(reader, layout->flag_values.missing, "the flags are missing"))
        return flags;
    hs_address at = hs_static(vm, layout->flag_table);
    /* The table ends with a row that has no name. */
    uint64_t count = hs_static(vm, layout->flag_count);
    for (uint64_t i = 1; i < count && i < FLAG_LIMIT; i++, at += layout->flag_size) {
        uint64_t attributes = hs_vm_read(vm, at + layout->flag_values.attributes.at, 4);
        if (attributes & DEVELOPER_KINDS && !(attributes & PRODUCT_KINDS))
            continue;
        const flag_type *type = type_of(vm, at);
        hs_flag flag = {.name = hs_read_c_string(reader, hs_get(vm, at, layout->flag_name)),
                        .text = value_text(reader, type, hs_get(vm, at, layout->flag_address)),
                        .origin = origin_of(vm, attributes),
                        .kind = type ? type->kind : HS_VALUE_UNAVAILABLE};
        if (flag.name && flag.text)
            HS_PUSH(reader->results, flags, flag);
        else
            hs_lose(reader, "some flags cannot be read");
    }
    if (flags.count)
        qsort(flags.items, flags.count, sizeof *flags.items, compare_flags);
    return flags;
}

const char **hs_read_arguments(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->arguments;
    if (!hs_require(reader, rows->missing, "the JVM's arguments are missing"))
        return NULL;
    uint64_t count = hs_static(vm, rows->count), read = 0;
    const char **arguments = hs_arena_array(reader->results, ARGUMENT_LIMIT + 1, sizeof *arguments);
    while (arguments && read < count && read < ARGUMENT_LIMIT &&
           (arguments[read] =
                hs_read_c_string(reader, hs_word(vm, hs_static(vm, rows->array) + 8 * read))))
        read++;
    if (read < count)
        hs_lose(reader, "some of the JVM's arguments cannot be read");
    return arguments;
}
