/* An object is read in two steps: what it is, and then its members. The second goes level by level,
 * so that an object which is met twice is shown at the shallower place, and a cycle ends. */
#include "hotspot/values/object_values.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/values/collections.h"

/* Steps through a collection for each element that is wanted: a table may be mostly empty. */
#define STEPS_PER_ELEMENT 4096

char hs_boxed_type(const hs_class *class)
{
    static const char *const boxes[] = {"ZBoolean", "BByte", "CCharacter", "SShort",
                                        "IInteger", "JLong", "FFloat",     "DDouble"};
    const char *name = hs_after(class->name, "java.lang.");
    for (size_t i = 0; name && i < HS_COUNT(boxes); i++)
        if (hs_equal(boxes[i] + 1, name))
            return *boxes[i];
    return 0;
}

static void set_text(hs_value *value, hs_value_kind kind, const char *text)
{
    value->kind = text ? kind : HS_VALUE_UNAVAILABLE;
    value->text = text ? text : HS_UNREADABLE;
}

static void read_string(hs_value_reader *values, hs_value *value)
{
    uint64_t length = 0;
    set_text(value, HS_VALUE_STRING,
             hs_read_string(values->reader, value->address, values->limits.string_length, &length));
    value->size = (int64_t)length;
    value->is_cut = length > values->limits.string_length;
}

/* A constant with a body is of a subclass of its enum. */
static const hs_class *enum_of(hs_reader *reader, const hs_class *class)
{
    for (int i = 0; class && i < 2; i++) {
        const hs_class *parent = hs_superclass(reader, class);
        if (parent && hs_equal(parent->name, "java.lang.Enum"))
            return class;
        class = parent;
    }
    return NULL;
}

/* False unless it is of a kind that stands for one value. */
static bool read_simple(hs_value_reader *values, const hs_class *class, hs_value *value)
{
    static const hs_java_field enum_name = HS_FIELD("java.lang.Enum", "name");
    static const hs_java_field characters = HS_FIELD("java.lang.String", "value");
    hs_reader *reader = values->reader;
    const hs_class *enumeration;
    hs_address constant_name;
    /* A string or a constant whose constructor is still running has no text yet. */
    if (hs_equal(class->name, "java.lang.String")) {
        if (!hs_reference_field(reader, value->address, &characters))
            return false;
        read_string(values, value);
    } else if (hs_boxed_type(class)) {
        hs_object_fields fields = hs_instance_fields(reader, class);
        const hs_object_field *field = hs_field_named(&fields, "value");
        if (!field || hs_is_reference_type(field->descriptor))
            return false;
        hs_read_slot(values, value, field->descriptor, value->address + field->offset);
    } else if (hs_equal(class->name, "java.lang.Class")) {
        const char *name = hs_describe_object(reader, value->address).mirror_of;
        set_text(value, HS_VALUE_CLASS, name ? hs_source_name(reader->results, name) : NULL);
    } else if ((enumeration = enum_of(reader, class)) &&
               (constant_name = hs_reference_field(reader, value->address, &enum_name))) {
        value->class_name = enumeration->name;
        set_text(value, HS_VALUE_ENUM, hs_java_string(reader, constant_name));
    } else {
        return false;
    }
    return true;
}

void hs_read_reference(hs_value_reader *values, hs_value *value, hs_address object)
{
    hs_reader *reader = values->reader;
    const hs_class *class = hs_class_of(reader, object);
    if (!class) {
        value->kind = object ? HS_VALUE_UNAVAILABLE : HS_VALUE_NULL;
        value->text = object ? HS_UNREADABLE : NULL;
        values->unreadable += object != 0;
        return;
    }
    value->kind = HS_VALUE_OBJECT;
    value->address = object;
    value->class_name = hs_source_name(reader->results, class->name);
    hs_array array;
    hs_collection collection;
    if (hs_read_array(reader, object, &array))
        value->size = (int64_t)array.length;
    else if (hs_open_collection(reader, object, &collection))
        value->size = hs_collection_size(reader, &collection, values->limits.counting_steps,
                                         &value->is_size_partial);
    else if (read_simple(values, class, value))
        values->unreadable += value->kind == HS_VALUE_UNAVAILABLE;
}

void hs_read_slot(hs_value_reader *values, hs_value *value, char descriptor, hs_address slot)
{
    hs_reader *reader = values->reader;
    bool is_reference = hs_is_reference_type(descriptor);
    uint64_t bits;
    if (!hs_try_read(reader->vm, slot, is_reference ? 4 : hs_primitive_size(descriptor), &bits)) {
        hs_set_unavailable(value, HS_UNREADABLE);
        values->unreadable++;
    } else if (is_reference) {
        hs_read_reference(values, value, hs_load_oop(reader, slot));
    } else {
        hs_set_primitive(reader->results, value, descriptor, bits);
    }
}

hs_value *hs_take_value(hs_value_reader *values, const char *name, const char *type)
{
    values->is_spent |= ++values->count > values->limits.value_count;
    return values->is_spent ? NULL : hs_new_value(values->reader->results, name, type);
}

typedef struct {
    hs_value_reader *values;
    hs_value *owner;
    bool is_map;
    hs_value_list members;
    size_t count;
    HS_LIST(hs_value *) next_level;
} expansion;

/* NULL, with the owner marked as cut, if there may be no more. */
static hs_value *new_member(expansion *state, const char *name, const char *type)
{
    hs_value *member = hs_take_value(state->values, name, type);
    state->owner->is_cut |= !member;
    if (member)
        HS_PUSH(&state->values->reader->scratch, state->next_level, member);
    return member;
}

static bool add_element(void *context, hs_address key, hs_address element)
{
    expansion *state = context;
    if (state->count++ == state->values->limits.element_count)
        return false;
    hs_value *key_value = state->is_map ? new_member(state, NULL, NULL) : NULL;
    hs_value *member = new_member(state, NULL, NULL);
    if (!member)
        return false;
    if ((member->key = key_value))
        hs_read_reference(state->values, key_value, key);
    hs_read_reference(state->values, member, element);
    hs_append_value(&state->members, member);
    return true;
}

static void add_array_elements(expansion *state, const hs_array *array)
{
    state->owner->is_cut = array->length > state->values->limits.element_count;
    for (uint64_t i = 0; i < array->length && i < state->values->limits.element_count; i++) {
        hs_value *member = new_member(state, NULL, NULL);
        if (member)
            hs_read_slot(state->values, member, array->descriptor, hs_element_slot(array, i));
        hs_append_value(&state->members, member);
    }
}

/* Of a collection, only those that the application has added to the JDK's. */
static const hs_value *read_fields(expansion *state, hs_object_fields fields, hs_address base,
                                   bool is_collection)
{
    hs_value_list list = {0};
    HS_EACH (field, fields) {
        if (is_collection && hs_after(field->holder->name, "java.util."))
            continue;
        hs_value *member = new_member(state, field->name, field->type);
        if (member)
            hs_read_slot(state->values, member, field->descriptor, base + field->offset);
        hs_append_value(&list, member);
    }
    return list.first;
}

static void expand(expansion *state, hs_value *value)
{
    hs_value_reader *values = state->values;
    hs_reader *reader = values->reader;
    const hs_class *class = hs_class_of(reader, value->address);
    bool is_named_constant = value->kind == HS_VALUE_ENUM && !state->owner;
    if ((value->kind != HS_VALUE_OBJECT && !is_named_constant) || !class)
        return;
    if ((value->is_repeated = hs_map_get(&values->expanded, value->address)))
        return;
    hs_map_put(&reader->scratch, &values->expanded, value->address, value);
    state->owner = value;
    state->members = (hs_value_list){0};
    state->count = 0;
    hs_array array;
    hs_collection collection;
    bool is_collection = hs_open_collection(reader, value->address, &collection);
    if (is_collection) {
        state->is_map = value->is_map = collection.is_map;
        hs_traversal_end end =
            hs_visit_elements(reader, &collection, STEPS_PER_ELEMENT * values->limits.element_count,
                              add_element, state);
        value->is_cut |= end != HS_TRAVERSAL_WHOLE;
        values->unreadable += end == HS_TRAVERSAL_BROKEN;
    } else if (hs_read_array(reader, value->address, &array)) {
        add_array_elements(state, &array);
    }
    value->elements = state->members.first;
    value->fields =
        read_fields(state, hs_instance_fields(reader, class), value->address, is_collection);
    value->is_expanded = true;
}

static void expand_levels(expansion *state, unsigned depth)
{
    hs_value_reader *values = state->values;
    for (size_t done = 0; depth > 0 && done < state->next_level.count; depth--)
        for (size_t end = state->next_level.count; done < end; done++) {
            if ((values->is_spent |= hs_now() > values->reader->deadline))
                return;
            expand(state, state->next_level.items[done]);
        }
}

void hs_read_members(hs_value_reader *values, hs_value *value, unsigned depth)
{
    expansion state = {.values = values};
    if (value->is_expanded)
        return;
    const hs_class *mirrored =
        value->kind == HS_VALUE_CLASS ? hs_mirrored_class(values->reader, value->address) : NULL;
    if (mirrored && mirrored->layout_helper > 0) {
        hs_read_statics(values, value, mirrored, depth);
        return;
    }
    values->expanded = (hs_map){0};
    HS_PUSH(&values->reader->scratch, state.next_level, value);
    expand_levels(&state, depth);
}

void hs_check_initialization(hs_value_reader *values, const hs_class *class)
{
    hs_reader *reader = values->reader;
    __auto_type rows = &reader->layout->class_state;
    uint64_t state;
    if (rows->missing ||
        !hs_try_read(reader->vm, class->address + rows->init_state.at, 1, &state) ||
        state == rows->fully_initialized)
        return;
    const char *why = "has not been initialized";
    if (state == rows->being_initialized)
        why = "is being initialized";
    else if (state == rows->initialization_error)
        why = "has failed to initialize";
    values->unready = hs_arena_format(
        reader->results, "%s %s, so a static field that is 0 or null may not have got its value",
        class->name, why);
}

void hs_read_statics(hs_value_reader *values, hs_value *value, const hs_class *class,
                     unsigned depth)
{
    hs_reader *reader = values->reader;
    expansion state = {.values = values, .owner = value};
    values->expanded = (hs_map){0};
    set_text(value, HS_VALUE_CLASS, class->name);
    value->class_name = "java.lang.Class";
    value->address = hs_mirror_of(reader, class);
    if (!hs_class_of(reader, value->address)) {
        hs_set_unavailable(value, HS_UNREADABLE);
        values->unreadable++;
    } else if (depth > 0) {
        hs_check_initialization(values, class);
        value->fields = read_fields(&state, hs_static_fields(reader, class), value->address, false);
        value->is_expanded = true;
        expand_levels(&state, depth - 1);
    }
}
