#include "hotspot/code/variables.h"

#include "hotspot/code/slot_flow.h"
#include "model/descriptors.h"

static hs_slot_type slot_type_of(char descriptor)
{
    static const char letters[] = {
        [HS_SLOT_INT] = 'I', [HS_SLOT_LONG] = 'J', [HS_SLOT_FLOAT] = 'F', [HS_SLOT_DOUBLE] = 'D'};
    const char *found = memchr(letters, descriptor, sizeof letters);
    if (found)
        return (hs_slot_type)(found - letters);
    return hs_is_reference_type(descriptor) ? HS_SLOT_REFERENCE : HS_SLOT_INT;
}

static hs_variable declare(hs_reader *reader, const char *name, const char *descriptor)
{
    return (hs_variable){
        .name = name, .type = hs_type_name(reader->results, descriptor), .descriptor = *descriptor};
}

/* Fills `declared` and `slots` from the signature. False if that does not fit the method. */
static bool declare_arguments(hs_reader *reader, const hs_method *method, uint32_t count,
                              hs_variable *declared, hs_slot *slots)
{
    const char *next = hs_method_signature(reader, method);
    uint32_t slot = 0;
    if (!next || *next++ != '(')
        return false;
    if (!method->is_static)
        declared[slot++] =
            (hs_variable){.name = "this", .type = method->holder->name, .descriptor = 'L'};
    for (; *next && *next != ')' && slot < count; next += hs_descriptor_length(next)) {
        declared[slot] = declare(reader, NULL, next);
        slot += 1 + hs_is_two_slots(slot_type_of(*next));
    }
    for (uint32_t i = 0; i < count; i++) {
        declared[i].is_argument = declared[i].type;
        slots[i].type = declared[i].type ? slot_type_of(declared[i].descriptor) : HS_SLOT_UNSURE;
    }
    return *next == ')' && slot <= count;
}

/* False if the method has no local variable table. */
static bool declare_from_table(hs_reader *reader, const hs_method *method, int32_t bci,
                               uint32_t count, hs_variable *declared)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    hs_table_variables table = hs_read_variable_table(reader, method, &arena);
    uint32_t at = bci == HS_ANY_BCI ? 0 : (uint32_t)bci;
    HS_EACH (entry, table) {
        if (entry->slot >= count || at - entry->start >= entry->length)
            continue;
        const char *name = hs_method_symbol(reader, method, entry->name_index),
                   *descriptor = hs_method_symbol(reader, method, entry->descriptor_index);
        if (!name || !descriptor)
            continue;
        bool is_argument = declared[entry->slot].is_argument && entry->start == 0;
        declared[entry->slot] = declare(reader, name, descriptor);
        declared[entry->slot].is_argument = is_argument;
        declared[entry->slot].is_in_table = true;
    }
    return table.count;
}

/* A slot that the table does not name may be out of scope, or have been given to another variable.
 * It is listed if it still has its argument, or if the method will read it again. */
static bool settle_unnamed(hs_reader *reader, const hs_slot *slot, bool has_table,
                           hs_variable *variable)
{
    static const char *const descriptors[] = {[HS_SLOT_INT] = "I",
                                              [HS_SLOT_LONG] = "J",
                                              [HS_SLOT_FLOAT] = "F",
                                              [HS_SLOT_DOUBLE] = "D",
                                              [HS_SLOT_REFERENCE] = "Ljava/lang/Object;"};
    if (variable->is_argument && !slot->is_written)
        return true;
    if (has_table)
        return false;
    if (variable->is_argument &&
        (slot->type == HS_SLOT_UNSURE || slot->type == slot_type_of(variable->descriptor)))
        return true;
    if (slot->type == HS_SLOT_UNSURE || !slot->is_live)
        return false;
    *variable = declare(reader, NULL, descriptors[slot->type]);
    return true;
}

static hs_variables *find_variables(hs_reader *reader, const hs_method *method, int32_t bci)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    uint32_t count = hs_slot_count(reader, method);
    hs_variable *declared = hs_arena_array(&arena, count + 1, sizeof *declared);
    hs_slot *slots = hs_arena_array(&arena, count + 1, sizeof *slots);
    hs_variables *found = HS_NEW(&reader->scratch, hs_variables);
    if (!found || arena.failed)
        return NULL;
    if (!declare_arguments(reader, method, count, declared, slots)) {
        hs_lose(reader,
                "the signatures of some methods cannot be read, so their locals are missing");
        return found;
    }
    bool is_decoded = hs_follow_slots(reader, method, bci, slots);
    bool has_table = declare_from_table(reader, method, bci, count, declared);
    if (!is_decoded)
        hs_lose(reader, "the bytecodes of some methods are not understood, so their locals are "
                        "unavailable");
    for (uint32_t i = 0; i < count; i++) {
        hs_variable *variable = &declared[i];
        if (!variable->is_in_table && !settle_unnamed(reader, &slots[i], has_table, variable)) {
            if (is_decoded && slots[i].type == HS_SLOT_REFERENCE)
                HS_PUSH(&reader->scratch, *found,
                        (hs_variable){.descriptor = 'L', .slot = i, .is_sure = true});
            continue;
        }
        if (!variable->name)
            variable->name = hs_arena_format(reader->results, "slot%u", i);
        variable->slot = i;
        variable->is_two_slots = hs_is_two_slots(slot_type_of(variable->descriptor));
        variable->is_sure = is_decoded && slots[i].type == slot_type_of(variable->descriptor);
        variable->is_live = slots[i].is_live;
        HS_PUSH(&reader->scratch, *found, *variable);
    }
    return found;
}

const hs_variables *hs_variables_at(hs_reader *reader, const hs_method *method, int32_t bci)
{
    uint64_t key = hs_mix(method->address, (uint64_t)bci);
    const hs_variables *known = hs_map_get(&reader->variables, key);
    return known ? known
                 : hs_map_put(&reader->scratch, &reader->variables, key,
                              find_variables(reader, method, bci));
}
