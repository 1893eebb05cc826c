/* constMethod.hpp: a ConstMethod ends with the tables that its flags name. From the end backwards:
 * a pointer for each kind of annotation; the index of the generic signature; and then the tables of
 * parameters, checked exceptions, handlers and local variables, each after its length. */
#include "hotspot/code/method_tables.h"

#include "hotspot/meta/symbol_text.h"

#define LENGTH_SIZE 2
#define PARAMETER_SIZE 4 /* MethodParametersElement */

typedef enum { PARAMETERS, CHECKED_EXCEPTIONS, HANDLERS, LOCAL_VARIABLES } table_kind;

typedef struct {
    hs_address start;
    uint64_t length;
} table;

hs_address hs_const_method_of(const hs_reader *reader, const hs_method *method)
{
    return method->code - reader->layout->const_method_size;
}

static table find_table(hs_reader *reader, const hs_method *method, table_kind kind)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->locals;
    const struct {
        uint64_t flag, element_size;
    } tables[] = {[PARAMETERS] = {rows->has_parameters, PARAMETER_SIZE},
                  [CHECKED_EXCEPTIONS] = {rows->has_checked_exceptions, sizeof(uint16_t)},
                  [HANDLERS] = {rows->has_handlers, sizeof(hs_handler)},
                  [LOCAL_VARIABLES] = {rows->has_local_variables, sizeof(hs_table_variable)}};
    hs_address const_method = hs_const_method_of(reader, method);
    uint64_t flags = hs_get(vm, const_method, reader->layout->const_method_flags);
    uint64_t annotations = rows->has_method_annotations | rows->has_parameter_annotations |
                           rows->has_type_annotations | rows->has_default_annotations;
    table found = {.start = const_method + 8 * hs_get(vm, const_method, rows->const_method_words)};
    found.start -= 8 * (uint64_t)__builtin_popcountll(flags & annotations);
    found.start -= flags & rows->has_generic_signature ? sizeof(uint16_t) : 0;
    for (table_kind next = PARAMETERS; next <= kind; next++) {
        found.length = 0;
        if (flags & tables[next].flag) {
            found.length = hs_vm_read(vm, found.start - LENGTH_SIZE, LENGTH_SIZE);
            found.start -= LENGTH_SIZE + found.length * tables[next].element_size;
        }
    }
    return found.start >= method->code + method->code_size ? found : (table){0};
}

/* Sets `*count` to 0 if there is none. */
static void *copy_table(hs_reader *reader, table found, size_t element_size, hs_arena *arena,
                        size_t *count)
{
    void *items = found.length ? hs_arena_array(arena, found.length, element_size) : NULL;
    bool is_read = items && hs_memory_read(&reader->vm->memory, found.start, items,
                                           found.length * element_size);
    *count = is_read ? found.length : 0;
    return items;
}

hs_handlers hs_read_handlers(hs_reader *reader, const hs_method *method, hs_arena *arena)
{
    hs_handlers handlers = {0};
    handlers.items = copy_table(reader, find_table(reader, method, HANDLERS),
                                sizeof *handlers.items, arena, &handlers.count);
    return handlers;
}

hs_table_variables hs_read_variable_table(hs_reader *reader, const hs_method *method,
                                          hs_arena *arena)
{
    hs_table_variables variables = {0};
    variables.items = copy_table(reader, find_table(reader, method, LOCAL_VARIABLES),
                                 sizeof *variables.items, arena, &variables.count);
    return variables;
}

uint32_t hs_slot_count(hs_reader *reader, const hs_method *method)
{
    __auto_type rows = &reader->layout->locals;
    return (uint16_t)hs_get(reader->vm, hs_const_method_of(reader, method),
                            method->routine->is_native_method ? rows->parameter_slots
                                                              : rows->max_locals);
}

const char *hs_method_symbol(hs_reader *reader, const hs_method *method, uint64_t index)
{
    hs_address pool = hs_get(reader->vm, hs_const_method_of(reader, method),
                             reader->layout->const_method_constants);
    return hs_symbol_text(reader, hs_pool_symbol(reader, pool, index));
}

const char *hs_method_signature(hs_reader *reader, const hs_method *method)
{
    return hs_method_symbol(reader, method,
                            hs_get(reader->vm, hs_const_method_of(reader, method),
                                   reader->layout->locals.signature_index));
}
