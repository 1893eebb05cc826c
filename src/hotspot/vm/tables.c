/* vmStructs.cpp: libjvm exports four arrays, of fields, types, and constants of two sizes. Each
 * ends with a row that has no name. Further variables give the size of a row and the offset of each
 * column, so nothing of their form has to be assumed. */
#include "hotspot/vm/tables.h"

#include "access/elf/exports.h"
#include "base/cursor.h"
#include "base/text.h"

#include <stdio.h>

#define ROW_LIMIT 20000
#define USUAL_ROW_COUNT 2048 /* of all four */
#define NAME_SIZE 160

typedef enum { FIELD, TYPE, CONSTANT } entry_kind;

typedef struct {
    hs_memory *memory;
    hs_exports exports;
    hs_tables *tables;
    char missing[NAME_SIZE];
} table_reader;

/* The key is a 64-bit hash: a collision among two thousand names is not a practical concern. */
static uint64_t key_of(entry_kind kind, const char *name, size_t length)
{
    return hs_hash(hs_mix(HS_HASH_START, kind), name, length);
}

static void add(table_reader *state, entry_kind kind, const char *name, hs_field value)
{
    hs_field *entry = HS_NEW(&state->tables->arena, hs_field);
    if (!entry)
        return;
    *entry = value;
    entry->exists = true;
    hs_map_put(&state->tables->arena, &state->tables->entries, key_of(kind, name, strlen(name)),
               entry);
}

static hs_field find(const hs_tables *tables, entry_kind kind, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, "|");
        const hs_field *entry = hs_map_get(&tables->entries, key_of(kind, names, length));
        if (entry)
            return *entry;
        names += length + (names[length] == '|');
    }
    return (hs_field){0};
}

/* The value of the exported variable gHotSpotVM<table><suffix>. */
static uint64_t exported(table_reader *state, const char *table, const char *suffix)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "gHotSpotVM%s%s", table, suffix);
    hs_target *target = state->memory->target;
    hs_address address = target->operations->find_symbol
                             ? target->operations->find_symbol(target, name)
                             : hs_exports_find(state->memory, &state->exports, name);
    if (!address && !state->missing[0])
        memcpy(state->missing, name, sizeof name);
    return address ? hs_memory_unsigned(state->memory, address, 8) : 0;
}

static bool read_name(table_reader *state, hs_address slot, char name[NAME_SIZE])
{
    hs_address text = hs_memory_unsigned(state->memory, slot, 8);
    name[0] = '\0';
    if (text)
        hs_memory_string(state->memory, text, name, NAME_SIZE);
    return name[0];
}

static void read_types(table_reader *state)
{
    hs_address row = exported(state, "Types", "");
    uint64_t stride = exported(state, "TypeEntry", "ArrayStride");
    uint64_t name_at = exported(state, "TypeEntry", "TypeNameOffset");
    uint64_t size_at = exported(state, "TypeEntry", "SizeOffset");
    uint64_t integer_at = exported(state, "TypeEntry", "IsIntegerTypeOffset");
    uint64_t unsigned_at = exported(state, "TypeEntry", "IsUnsignedOffset");
    char name[NAME_SIZE];
    for (int i = 0; i < ROW_LIMIT && read_name(state, row + name_at, name); i++, row += stride)
        add(state, TYPE, name,
            (hs_field){.at = hs_memory_unsigned(state->memory, row + size_at, 8),
                       .is_signed = hs_memory_unsigned(state->memory, row + integer_at, 4) &&
                                    !hs_memory_unsigned(state->memory, row + unsigned_at, 4)});
}

static hs_field describe_type(const hs_tables *tables, const char *type_name)
{
    for (const char *rest;
         (rest = hs_after(type_name, "volatile ")) || (rest = hs_after(type_name, "const "));)
        type_name = rest;
    hs_field type = find(tables, TYPE, type_name);
    /* The VM calls its enumerations unsigned, and its table omits some types. */
    bool is_small = type.exists && (type.at == 1 || type.at == 2 || type.at == 4);
    if (hs_equal(type_name, "signed char") || hs_equal(type_name, "unsigned char"))
        return (hs_field){.size = 1};
    return (hs_field){.size = is_small && !strchr(type_name, '*') ? (uint8_t)type.at : 8,
                      .is_signed = type.is_signed,
                      .is_handle = hs_equal(type_name, "OopHandle")};
}

static void read_fields(table_reader *state)
{
    hs_address row = exported(state, "Structs", "");
    uint64_t stride = exported(state, "StructEntry", "ArrayStride");
    uint64_t owner_at = exported(state, "StructEntry", "TypeNameOffset");
    uint64_t name_at = exported(state, "StructEntry", "FieldNameOffset");
    uint64_t type_at = exported(state, "StructEntry", "TypeStringOffset");
    uint64_t static_at = exported(state, "StructEntry", "IsStaticOffset");
    uint64_t offset_at = exported(state, "StructEntry", "OffsetOffset");
    uint64_t address_at = exported(state, "StructEntry", "AddressOffset");
    char owner[NAME_SIZE], name[NAME_SIZE], type[NAME_SIZE], full[2 * NAME_SIZE + 2];
    for (int i = 0; i < ROW_LIMIT && read_name(state, row + owner_at, owner); i++, row += stride) {
        read_name(state, row + name_at, name);
        read_name(state, row + type_at, type);
        hs_field field = describe_type(state->tables, type);
        field.is_static = hs_memory_unsigned(state->memory, row + static_at, 4);
        field.at =
            hs_memory_unsigned(state->memory, row + (field.is_static ? address_at : offset_at), 8);
        stpcpy(stpcpy(stpcpy(full, owner), "::"), name);
        add(state, FIELD, full, field);
        if (hs_equal(name, "_s_vm_release"))
            state->tables->names = hs_memory_unsigned(state->memory, row + name_at, 8);
    }
}

static void read_constants(table_reader *state, const char *table, size_t size)
{
    hs_address row = exported(state, table, "s");
    uint64_t stride = exported(state, table, "EntryArrayStride");
    uint64_t name_at = exported(state, table, "EntryNameOffset");
    uint64_t value_at = exported(state, table, "EntryValueOffset");
    char name[NAME_SIZE];
    for (int i = 0; i < ROW_LIMIT && read_name(state, row + name_at, name); i++, row += stride) {
        uint64_t value = hs_memory_unsigned(state->memory, row + value_at, size);
        add(state, CONSTANT, name, (hs_field){.at = (uint64_t)hs_sign_extend(value, size)});
    }
}

/* A launcher may map a second library of that name, such as a forwarding stub. */
static hs_error *find_libjvm(table_reader *state)
{
    const char *description = state->memory->target->description;
    bool is_mapped = false, has_exports = false;
    HS_EACH (mapping, state->memory->target->mappings) {
        if (mapping->file_offset != 0 || !hs_after(hs_base_name(mapping->path), "libjvm.so"))
            continue;
        is_mapped = true;
        if (!hs_exports_open(state->memory, mapping->start, &state->exports))
            continue;
        has_exports = true;
        if (hs_exports_find(state->memory, &state->exports, "gHotSpotVMStructs"))
            return NULL;
    }
    if (!is_mapped)
        return hs_fail(HS_ERROR_NOT_JVM, NULL, "%s is not a JVM: it has no libjvm.so", description);
    return hs_fail(HS_ERROR_UNSUPPORTED, "Only 64-bit HotSpot can be read from outside.",
                   "the libjvm.so of %s %s", description,
                   has_exports ? "does not export gHotSpotVMStructs"
                               : "has no 64-bit ELF headers and symbols that can be read");
}

hs_error *hs_tables_read(hs_memory *memory, hs_tables *tables)
{
    const char *description = memory->target->description;
    table_reader state = {.memory = memory, .tables = tables};
    *tables = (hs_tables){0};
    if (!memory->target->operations->find_symbol)
        HS_TRY(find_libjvm(&state));
    hs_map_reserve(&tables->arena, &tables->entries, USUAL_ROW_COUNT);
    read_types(&state);
    read_fields(&state);
    read_constants(&state, "IntConstant", 4);
    read_constants(&state, "LongConstant", 8);
    if (state.missing[0])
        return hs_fail(HS_ERROR_UNSUPPORTED, NULL, "the libjvm.so of %s does not export %s",
                       description, state.missing);
    return tables->arena.failed ? hs_out_of_memory() : NULL;
}

void hs_tables_free(hs_tables *tables)
{
    hs_arena_free(&tables->arena);
}

hs_field hs_tables_field(const hs_tables *tables, const char *names)
{
    return find(tables, FIELD, names);
}

uint64_t hs_tables_size(const hs_tables *tables, const char *names)
{
    return find(tables, TYPE, names).at;
}

int64_t hs_tables_constant(const hs_tables *tables, const char *names, int64_t otherwise)
{
    hs_field constant = find(tables, CONSTANT, names);
    return constant.exists ? (int64_t)constant.at : otherwise;
}
