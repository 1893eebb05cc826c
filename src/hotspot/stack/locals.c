#include "hotspot/stack/locals.h"

#include "base/text.h"
#include "hotspot/code/variables.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/slots.h"
#include "hotspot/vm/thread_list.h"

#define INLINING_LIMIT 16
#define SCALAR_DEPTH_LIMIT 3
#define SCALAR_ELEMENT_LIMIT 64
#define NO_MERGE_CANDIDATE (-1) /* the selector of a merge whose object has been allocated */

#define OPTIMIZED_AWAY "optimized away"
#define MAY_BE_CLEARED "no longer used, and may have been cleared"
#define RUNNING "the frame is running"
#define COLLECTING "a collection is moving objects"
#define NATIVE "passed to native code"
#define UNSET "not set on every path to here"

typedef struct {
    hs_value_reader *values;
    const hs_walk *walk;
    const hs_physical_frame *frame;
} frame_reader;

static void set_reference(const frame_reader *state, hs_value *value, hs_address object)
{
    if (object && hs_is_collecting(state->walk->reader->vm))
        hs_set_unavailable(value, COLLECTING);
    else
        hs_read_reference(state->values, value, object);
}

/* The compilers leave a method alone until it has run for a while, or has a profile. */
static bool may_have_been_compiled(hs_reader *reader, const hs_method *method)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->method_counters;
    if (rows->missing || hs_get(vm, method->address, rows->method_data) ||
        hs_get(vm, method->address, rows->code) || !hs_vm_flag(vm, "UseInterpreter", 1, true))
        return true;
    hs_address counters = hs_get(vm, method->address, rows->counters);
    uint64_t calls = 0, loops = 0, shift = rows->count_shift & 31;
    if (counters) {
        calls = hs_get(vm, counters + rows->invocations.at, rows->count) >> shift;
        loops = hs_get(vm, counters + rows->backedges.at, rows->count) >> shift;
    }
    return 2 * calls >= hs_vm_flag(vm, "Tier3MinInvocationThreshold", 4, 0) ||
           2 * (calls + loops) >= hs_vm_flag(vm, "Tier3CompileThreshold", 4, 0) ||
           2 * (calls + loops) >= hs_vm_flag(vm, "CompileThreshold", 4, 0);
}

/* Deoptimization makes interpreted frames of a compiled one, with 0 in each slot that the compiler
 * had dropped (vframeArray.cpp), and leaves no mark of that. A method that was not compiled itself
 * can have been inlined, if it is small. */
static bool may_be_deoptimized(const hs_walk *walk, const hs_physical_frame *frame)
{
    hs_vm *vm = walk->reader->vm;
    const hs_physical_frame *end = walk->frames.items + walk->frames.count;
    if (!hs_vm_flag(vm, "UseCompiler", 1, true) &&
        !hs_vm_flag(vm, "UseOnStackReplacement", 1, true))
        return false;
    for (int i = 0; i < INLINING_LIMIT; i++, frame++) {
        if (frame == end || !frame->site || frame->site->blob)
            return false;
        const hs_method *method = frame->site->scopes.items->method;
        if (method->routine->is_native_method)
            return false;
        if (may_have_been_compiled(walk->reader, method))
            return true;
        if (method->code_size > hs_vm_flag(vm, "MaxInlineSize", 4, UINT64_MAX) &&
            method->code_size > hs_vm_flag(vm, "C1MaxInlineSize", 4, 0))
            return false;
    }
    return true;
}

/* A long or a double is in the second of its slots. */
static void read_interpreted(const frame_reader *state, const hs_variable *variable,
                             hs_value *value)
{
    const hs_walk *walk = state->walk;
    hs_vm *vm = walk->reader->vm;
    bool is_reference = hs_is_reference_type(variable->descriptor);
    hs_address slot = hs_local_slot(walk, state->frame, variable->slot + variable->is_two_slots);
    bool is_wide = variable->is_two_slots || (is_reference && !state->frame->has_narrow_slots);
    uint64_t bits;
    if (!hs_try_read(vm, slot, is_wide ? 8 : 4, &bits)) {
        hs_set_unavailable(value, HS_UNREADABLE);
        return;
    }
    bits = is_reference ? hs_load_frame_slot(walk, state->frame, slot) : bits;
    if (!bits && !variable->is_live && may_be_deoptimized(walk, state->frame))
        hs_set_unavailable(value, MAY_BE_CLEARED);
    else if (is_reference)
        set_reference(state, value, bits);
    else
        hs_set_primitive(walk->reader->results, value, variable->descriptor, bits);
}

static void read_compiled(const frame_reader *state, hs_scope_value source, char descriptor,
                          int depth, hs_value *value);

/* As in a frame, a long or a double takes two values, and is the second. */
static size_t count_values(char descriptor)
{
    return hs_primitive_size(descriptor) == 8 ? 2 : 1;
}

static void read_replaced_elements(const frame_reader *state, const hs_scope_values *sources,
                                   char descriptor, int depth, hs_value *value)
{
    hs_value_list elements = {0};
    size_t step = count_values(descriptor), length = sources->count / step;
    for (size_t i = 0; i < length && i < SCALAR_ELEMENT_LIMIT; i++) {
        hs_value *element = hs_take_value(state->values, NULL, NULL);
        if (element)
            read_compiled(state, sources->items[step * i + step - 1], descriptor, depth, element);
        hs_append_value(&elements, element);
    }
    value->size = (int64_t)length;
    value->is_cut = length > SCALAR_ELEMENT_LIMIT;
    value->elements = elements.first;
}

/* Where a field's value is among those of its object. */
static size_t place_of_field(const hs_vm *vm, const hs_object_fields *fields,
                             const hs_object_field *field)
{
    size_t place = count_values(field->descriptor) - 1;
    HS_EACH (other, *fields)
        if (vm->unlisted.replaces_fields_as_declared ? other < field
                                                     : other->offset < field->offset)
            place += count_values(other->descriptor);
    return place;
}

static const hs_value *member_named(const hs_value *member, const char *name)
{
    while (member && !hs_equal(member->name, name))
        member = member->next;
    return member;
}

/* False unless its array has been allocated, and its coder is known. JDK 8 has no coder. */
static bool read_replaced_string(const frame_reader *state, const hs_value *fields, hs_value *value)
{
    const hs_value *array = member_named(fields, "value"), *coder = member_named(fields, "coder");
    uint64_t length = 0, limit = state->values->limits.string_length;
    if (!array || (coder && coder->kind != HS_VALUE_INTEGER) ||
        !(value->text = hs_read_characters(state->walk->reader, array->address,
                                           coder && hs_equal(coder->text, "0"), limit, &length)))
        return false;
    value->kind = HS_VALUE_STRING;
    value->size = (int64_t)length;
    value->is_cut = length > limit;
    value->is_expanded = false;
    return true;
}

static void read_replaced_fields(const frame_reader *state, const hs_scope_values *sources,
                                 const hs_class *class, int depth, hs_value *value)
{
    hs_reader *reader = state->walk->reader;
    hs_object_fields fields = hs_instance_fields(reader, class);
    size_t expected = 0;
    HS_EACH (field, fields)
        expected += count_values(field->descriptor);
    hs_value_list members = {0};
    HS_EACH (field, fields) {
        hs_value *member = hs_take_value(state->values, field->name, field->type);
        if (member && expected == sources->count && fields.count <= 8 * SCALAR_ELEMENT_LIMIT)
            read_compiled(state, sources->items[place_of_field(reader->vm, &fields, field)],
                          field->descriptor, depth, member);
        else if (member)
            hs_set_unavailable(member, OPTIMIZED_AWAY);
        hs_append_value(&members, member);
    }
    if (hs_boxed_type(class) && members.first) {
        value->kind = members.first->kind;
        value->text = members.first->text;
    } else if (!hs_equal(class->name, "java.lang.String") ||
               !read_replaced_string(state, members.first, value)) {
        value->fields = members.first;
    }
}

/* Where paths meet, the selector tells which object it is. Gives a dead value if it cannot. */
static hs_scope_value select_candidate(const frame_reader *state, const hs_scope_object *merge)
{
    uint64_t bits;
    if (!hs_read_frame_number(state->walk, state->frame, merge->selector, &bits))
        return (hs_scope_value){0};
    if ((int32_t)bits == NO_MERGE_CANDIDATE)
        return merge->merge_pointer;
    return (uint32_t)bits < merge->values.count ? merge->values.items[(uint32_t)bits]
                                                : (hs_scope_value){0};
}

static void read_scalar_replaced(const frame_reader *state, hs_scope_value source, int depth,
                                 hs_value *value)
{
    hs_reader *reader = state->walk->reader;
    const hs_class *class =
        hs_mirrored_class(reader, hs_load_frame_value(state->walk, state->frame, source));
    if (!class || hs_is_collecting(reader->vm)) {
        hs_set_unavailable(value, class ? COLLECTING : HS_UNREADABLE);
        return;
    }
    value->kind = HS_VALUE_OBJECT;
    value->class_name = hs_source_name(reader->results, class->name);
    value->is_scalar_replaced = true;
    if (!(value->is_expanded = depth < SCALAR_DEPTH_LIMIT || hs_boxed_type(class)))
        return;
    if (*class->name == '[')
        read_replaced_elements(state, &source.object->values, class->name[1], depth + 1, value);
    else
        read_replaced_fields(state, &source.object->values, class, depth + 1, value);
}

static void read_compiled(const frame_reader *state, hs_scope_value source, char descriptor,
                          int depth, hs_value *value)
{
    if (source.object && source.object->is_merge)
        source = select_candidate(state, source.object);
    uint64_t bits = 0;
    bool is_constant_oop = source.kind == HS_SCOPE_CONSTANT_OOP;
    if (source.is_oop != hs_is_reference_type(descriptor) || depth > SCALAR_DEPTH_LIMIT + 1 ||
        (source.object && source.object->is_merge) ||
        !(source.object || is_constant_oop ||
          hs_read_frame_number(state->walk, state->frame, source, &bits)))
        hs_set_unavailable(value, OPTIMIZED_AWAY);
    else if (source.object)
        read_scalar_replaced(state, source, depth, value);
    else if (source.is_oop)
        set_reference(state, value, hs_load_frame_value(state->walk, state->frame, source));
    else
        hs_set_primitive(state->walk->reader->results, value, descriptor, bits);
}

static void read_variable(const frame_reader *state, const hs_scope_desc *scope,
                          const hs_variable *variable, hs_value *value)
{
    hs_reader *reader = state->walk->reader;
    const hs_physical_frame *frame = state->frame;
    const hs_code_blob *blob = frame->site->blob;
    if (blob && scope->method->routine->is_native_method) {
        hs_set_unavailable(value, NATIVE);
    } else if (frame->is_approximate && (blob || !variable->is_sure)) {
        hs_set_unavailable(value, RUNNING);
    } else if (!variable->is_sure) {
        hs_set_unavailable(value, UNSET);
    } else if (!blob) {
        read_interpreted(state, variable, value);
    } else {
        hs_scope_values sources = hs_compiled_locals(reader, blob, scope);
        size_t place = variable->slot + variable->is_two_slots;
        read_compiled(state, place < sources.count ? sources.items[place] : (hs_scope_value){0},
                      variable->descriptor, 0, value);
    }
}

const hs_value *hs_read_locals(const hs_walk *walk, const hs_physical_frame *frame,
                               const hs_scope_desc *scope)
{
    hs_reader *reader = walk->reader;
    frame_reader state = {reader->locals, walk, frame};
    if (!hs_require(reader, reader->layout->locals.missing, "locals cannot be read"))
        return NULL;
    /* The entry of a synchronized method has the bci -1. */
    int32_t bci = scope->bci < 0 ? 0 : scope->bci;
    const hs_variables *variables =
        hs_variables_at(reader, scope->method, frame->is_approximate ? HS_ANY_BCI : bci);
    hs_value_list locals = {0};
    for (size_t i = 0; variables && i < variables->count; i++) {
        const hs_variable *variable = &variables->items[i];
        if (!variable->name)
            continue;
        hs_value *value = hs_take_value(state.values, variable->name, variable->type);
        if (!value)
            break;
        value->slot = (int32_t)variable->slot;
        value->is_argument = variable->is_argument;
        read_variable(&state, scope, variable, value);
        hs_append_value(&locals, value);
    }
    return locals.first;
}

void hs_visit_references(const hs_walk *walk, const hs_physical_frame *frame,
                         const hs_scope_desc *scope, hs_reference_visitor *visit, void *context)
{
    hs_reader *reader = walk->reader;
    const hs_code_blob *blob = frame->site->blob;
    if (reader->layout->locals.missing || (blob && scope->method->routine->is_native_method))
        return;
    const hs_variables *variables =
        hs_variables_at(reader, scope->method, scope->bci < 0 ? 0 : scope->bci);
    hs_scope_values sources = blob ? hs_compiled_locals(reader, blob, scope) : (hs_scope_values){0};
    for (size_t i = 0; variables && i < variables->count; i++) {
        const hs_variable *variable = &variables->items[i];
        if (!variable->is_sure || !hs_is_reference_type(variable->descriptor))
            continue;
        if (!blob)
            visit(context, variable,
                  hs_load_frame_slot(walk, frame, hs_local_slot(walk, frame, variable->slot)));
        else if (variable->slot < sources.count &&
                 sources.items[variable->slot].kind != HS_SCOPE_SCALAR_REPLACED)
            visit(context, variable,
                  hs_load_frame_value(walk, frame, sources.items[variable->slot]));
    }
}
