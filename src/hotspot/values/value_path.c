#include "hotspot/values/value_path.h"

#include "base/spelling_distance.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/values/map_keys.h"
#include "hotspot/values/near_names.h"

#include <inttypes.h>
#include <stdlib.h>

#define ANCESTOR_LIMIT 200
#define INTERFACE_LIMIT 1000
#define SEARCH_STEPS ((uint64_t)4 << 20) /* through a map or a linked collection */

typedef struct {
    hs_value_reader *values;
    hs_value *value;
    const char *done;  /* the path up to this step, for messages */
    const char *text;  /* of this step */
    uint64_t position; /* the elements that are left to pass */
    bool is_field, is_quoted, is_found;
    hs_address found;
} follower;

/* Undoes the escapes with which a string is shown. Returns what follows the closing quote, or NULL.
 */
static const char *unquote(const char *text, hs_buffer *out)
{
    static const char letters[] = "nrt", specials[] = "\n\r\t";
    char quote = *text++;
    for (; *text && !(*text == quote && text[1] == ']'); text++) {
        bool is_escape = *text == '\\' && text[1];
        text += is_escape;
        const char *letter = is_escape ? strchr(letters, *text) : NULL;
        if (is_escape && *text == 'u' && strspn(text + 1, "0123456789abcdefABCDEF") >= 4) {
            char digits[] = {text[1], text[2], text[3], text[4], '\0'};
            hs_add_utf16(out, &(uint16_t){(uint16_t)strtoul(digits, NULL, 16)}, 1);
            text += 4;
        } else {
            hs_buffer_add(out, letter ? &specials[letter - letters] : text, 1);
        }
    }
    return *text ? text + 1 : NULL;
}

/* Reads the step at the start of `path`. Returns what follows it, or NULL if it is malformed. */
static const char *read_step(const char *path, hs_arena *arena, follower *state)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    const char *end;
    state->is_field = *path == '.';
    state->is_quoted = *path == '[' && (path[1] == '"' || path[1] == '\'');
    if (state->is_quoted) {
        end = unquote(path + 1, &text);
    } else {
        size_t length = strcspn(path + 1, state->is_field ? ".[]|" : "]");
        hs_buffer_add(&text, path + 1, length);
        end = length ? path + 1 + length : NULL;
    }
    state->text = hs_arena_string(arena, hs_buffer_text(&text));
    if (state->is_field || !end)
        return end;
    return *path == '[' && *end == ']' ? end + 1 : NULL;
}

static void clear(hs_value *value, const char *type)
{
    *value = (hs_value){.name = value->name, .type = type, .size = HS_UNKNOWN, .slot = HS_UNKNOWN};
}

static hs_error *refuse_field(const follower *state, const hs_class *class, bool is_static)
{
    hs_reader *reader = state->values->reader;
    hs_object_fields fields =
        is_static ? hs_static_fields(reader, class) : hs_instance_fields(reader, class);
    hs_object_fields of_objects = hs_instance_fields(reader, class);
    hs_error *error = hs_fail(HS_ERROR_ARGUMENT, NULL, "%s has no %sfield %s",
                              hs_source_name(reader->results, class->name),
                              is_static ? "static " : "", state->text);
    if (is_static && hs_field_named(&of_objects, state->text))
        return hs_advise(error,
                         "Its objects have one. Start from a static field, or from an address.");
    hs_near_names near = {0};
    size_t length = strlen(state->text);
    HS_EACH (field, fields)
        hs_offer_name(&near, field->name,
                      hs_edit_distance(state->text, length, field->name, strlen(field->name)));
    if (near.count && hs_is_slip(near.items[0].distance, length))
        return hs_advise(error, "Did you mean %s?", hs_list_near_names(reader->results, &near, 1));
    return near.count ? hs_advise(error, "The nearest are %s.",
                                  hs_list_near_names(reader->results, &near, SIZE_MAX))
                      : error;
}

static void read_field(const follower *state, const hs_object_field *field, hs_address base)
{
    clear(state->value, field->type);
    hs_read_slot(state->values, state->value, field->descriptor, base + field->offset);
}

static bool has_static(hs_reader *reader, const hs_class *class, const char *name)
{
    hs_object_fields fields = class ? hs_static_fields(reader, class) : (hs_object_fields){0};
    return hs_field_named(&fields, name);
}

/* The class, or that of its ancestors and interfaces, which declares it; or NULL. */
static const hs_class *holder_of_static(hs_reader *reader, const hs_class *class, const char *name)
{
    const hs_class *holder = class;
    for (int i = 0; holder && i < ANCESTOR_LIMIT; i++, holder = hs_superclass(reader, holder))
        if (has_static(reader, holder, name))
            return holder;
    hs_vm *vm = reader->vm;
    __auto_type rows = &vm->layout.interfaces;
    hs_address array =
        rows->missing || class->layout_helper < 0 ? 0 : hs_get(vm, class->address, rows->all);
    for (uint64_t i = 0; array && i < hs_get(vm, array, rows->length) && i < INTERFACE_LIMIT; i++)
        if (has_static(reader,
                       holder = hs_class_at(reader, hs_word(vm, array + rows->first.at + 8 * i)),
                       name))
            return holder;
    return NULL;
}

static hs_error *step_to_static(const follower *state, const hs_class *class)
{
    hs_reader *reader = state->values->reader;
    const hs_class *holder = holder_of_static(reader, class, state->text);
    if (!holder)
        return refuse_field(state, class, true);
    hs_address mirror = hs_mirror_of(reader, holder);
    if (hs_mirrored_class(reader, mirror) != holder)
        return hs_fail(HS_ERROR_BAD_INPUT, NULL, "the static fields of %s cannot be read",
                       holder->name);
    hs_object_fields fields = hs_static_fields(reader, holder);
    hs_check_initialization(state->values, holder);
    read_field(state, hs_field_named(&fields, state->text), mirror);
    return NULL;
}

/* As in Java, a static field can be named through an object; and here through a Class too. */
static hs_error *step_to_field(const follower *state, const hs_class *class)
{
    hs_reader *reader = state->values->reader;
    hs_value *value = state->value;
    hs_object_fields fields = hs_instance_fields(reader, class);
    const hs_object_field *field = hs_field_named(&fields, state->text);
    const hs_class *meant =
        value->kind == HS_VALUE_CLASS ? hs_mirrored_class(reader, value->address) : class;
    hs_array array;
    if (field) {
        read_field(state, field, value->address);
    } else if (hs_equal(state->text, "length") && hs_read_array(reader, value->address, &array)) {
        clear(value, "int");
        hs_set_primitive(reader->results, value, 'I', array.length);
    } else {
        return meant && holder_of_static(reader, meant, state->text)
                   ? step_to_static(state, meant)
                   : refuse_field(state, class, false);
    }
    return NULL;
}

static bool pass_element(void *context, hs_address key, hs_address element)
{
    (void)key;
    follower *state = context;
    state->found = element;
    state->is_found = state->position-- == 0;
    return !state->is_found;
}

static hs_error *refuse_index(const follower *state)
{
    return hs_advise(
        hs_fail(HS_ERROR_ARGUMENT, NULL, "%s has no element [%s]", state->done, state->text),
        "It has %" PRId64 "%s, counted from 0.", state->value->size,
        state->value->is_size_partial ? " or more" : "");
}

static hs_error *step_into_collection(follower *state, const hs_collection *collection)
{
    hs_reader *reader = state->values->reader;
    hs_traversal_end end = HS_TRAVERSAL_WHOLE;
    if (collection->is_map) {
        hs_map_lookup entry =
            hs_look_up_key(reader, collection, state->text, state->is_quoted, SEARCH_STEPS);
        state->is_found = entry.is_found;
        state->found = entry.value;
        end = entry.end;
    } else if (!(state->is_found =
                     hs_find_element_at_once(reader, collection, state->position, &state->found)) &&
               state->position <= INT32_MAX) {
        end = hs_visit_elements(reader, collection, SEARCH_STEPS, pass_element, state);
    }
    if (state->is_found) {
        clear(state->value, NULL);
        hs_read_reference(state->values, state->value, state->found);
        return NULL;
    }
    if (end != HS_TRAVERSAL_WHOLE)
        return hs_fail(HS_ERROR_BAD_INPUT, "Its own fields can still be followed.",
                       "[%s] was not found in %s, which %s", state->text, state->done,
                       end == HS_TRAVERSAL_CUT ? "is too large to be searched in a short pause"
                                               : "cannot be read whole");
    return collection->is_map
               ? hs_fail(HS_ERROR_ARGUMENT, "Leave the key out to see the first entries.",
                         "%s has no key %s", state->done, state->text)
               : refuse_index(state);
}

static hs_error *step_to_element(follower *state, const hs_class *class)
{
    hs_reader *reader = state->values->reader;
    hs_array array;
    hs_collection collection;
    state->position = (uint64_t)(int64_t)hs_parse_count(state->text);
    if (hs_open_collection(reader, state->value->address, &collection))
        return step_into_collection(state, &collection);
    if (!hs_read_array(reader, state->value->address, &array))
        return hs_fail(HS_ERROR_ARGUMENT, "Name one of its fields instead.",
                       "%s is a %s, which is no array and none of the JDK's collections",
                       state->done, class->name);
    if (state->position >= array.length)
        return refuse_index(state);
    clear(state->value, hs_type_name(reader->results, class->name + 1));
    hs_read_slot(state->values, state->value, array.descriptor,
                 hs_element_slot(&array, state->position));
    return NULL;
}

static hs_error *step_from_object(follower *state)
{
    const hs_value *value = state->value;
    const hs_class *class = hs_class_of(state->values->reader, value->address);
    if (class)
        return state->is_field ? step_to_field(state, class) : step_to_element(state, class);
    if (value->kind == HS_VALUE_UNAVAILABLE)
        return hs_fail(HS_ERROR_BAD_INPUT, NULL, "%s cannot be read", state->done);
    return hs_fail(HS_ERROR_ARGUMENT, "End the path there.", "%s is %s", state->done,
                   value->kind == HS_VALUE_NULL ? "null" : "no object");
}

hs_error *hs_follow_path(hs_value_reader *values, const char *path, const char *rest,
                         const hs_class *class, hs_value *value)
{
    hs_arena *arena = &values->reader->scratch;
    for (const char *next; *rest; rest = next, class = NULL) {
        follower state = {values, value, .done = hs_arena_text(arena, path, (size_t)(rest - path))};
        if (!(next = read_step(rest, arena, &state)))
            return hs_fail(HS_ERROR_ARGUMENT, "A step is .field, [3] or [\"key\"].",
                           "the path is not understood from here on: %s", rest);
        HS_TRY(class ? step_to_static(&state, class) : step_from_object(&state));
    }
    return NULL;
}
