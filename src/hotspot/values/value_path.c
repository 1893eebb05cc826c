#include "hotspot/values/value_path.h"

#include "base/spelling_distance.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/values/collections.h"
#include "hotspot/values/near_names.h"

#include <inttypes.h>

#define ANCESTOR_LIMIT 200
#define SEARCH_STEPS ((uint64_t)4 << 20) /* through a map or a linked collection */

typedef struct {
    hs_value_reader *values;
    hs_value *value;
    const char *done;  /* the path up to this step, for messages */
    const char *text;  /* of this step */
    uint64_t position; /* the elements that are left to pass */
    bool is_found;
    hs_address found;
} follower;

bool hs_next_path_step(const char **path, hs_path_step *step)
{
    const char *start = *path, *end;
    if (*start == '.') {
        *step = (hs_path_step){true, start + 1, strcspn(start + 1, ".[]|")};
        *path += step->length ? 1 + step->length : 0;
        return step->length;
    }
    if (*start != '[')
        return false;
    size_t quote = start[1] == '"' || start[1] == '\'';
    char closing[] = {start[1], ']', '\0'};
    if (!(end = strstr(start + 1 + quote, closing + !quote)) || end == start + 1)
        return false;
    *step = (hs_path_step){false, start + 1 + quote, (size_t)(end - start) - 1 - quote};
    *path = end + quote + 1;
    return true;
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
    hs_object_fields others =
        is_static ? hs_instance_fields(reader, class) : hs_static_fields(reader, class);
    hs_error *error = hs_fail(HS_ERROR_ARGUMENT, NULL, "%s has no %sfield %s",
                              hs_source_name(reader->results, class->name),
                              is_static ? "static " : "", state->text);
    if (hs_field_named(&others, state->text))
        return is_static
                   ? hs_advise(
                         error,
                         "Its objects have one. Start from a static field, or from an address.")
                   : hs_advise(error, "That one is static: start from %s.", class->name);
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

static hs_error *step_to_static(const follower *state, const hs_class *class)
{
    hs_reader *reader = state->values->reader;
    const hs_class *holder = class;
    for (int i = 0; holder && i < ANCESTOR_LIMIT; i++, holder = hs_superclass(reader, holder)) {
        hs_object_fields fields = hs_static_fields(reader, holder);
        const hs_object_field *field = hs_field_named(&fields, state->text);
        if (!field)
            continue;
        hs_address mirror = hs_mirror_of(reader, holder);
        if (hs_mirrored_class(reader, mirror) != holder)
            return hs_fail(HS_ERROR_BAD_INPUT, NULL, "the static fields of %s cannot be read",
                           holder->name);
        read_field(state, field, mirror);
        return NULL;
    }
    return refuse_field(state, class, true);
}

static hs_error *step_to_field(const follower *state, const hs_class *class)
{
    hs_object_fields fields = hs_instance_fields(state->values->reader, class);
    const hs_object_field *field = hs_field_named(&fields, state->text);
    if (!field)
        return refuse_field(state, class, false);
    read_field(state, field, state->value->address);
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

/* A key goes by its text: that of a string, a number, a constant or a class. */
static bool pass_entry(void *context, hs_address key, hs_address element)
{
    follower *state = context;
    hs_value_reader keys = {state->values->reader,
                            .limits = {.string_length = strlen(state->text)}};
    hs_value value = {0};
    hs_read_reference(&keys, &value, key);
    const char *text = value.kind == HS_VALUE_NULL ? "null" : value.text;
    state->found = element;
    state->is_found = text && !value.is_cut && hs_equal(text, state->text);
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
    if (collection->is_map)
        end = hs_visit_elements(reader, collection, SEARCH_STEPS, pass_entry, state);
    else if (!(state->is_found =
                   hs_find_element_at_once(reader, collection, state->position, &state->found)) &&
             state->position <= INT32_MAX)
        end = hs_visit_elements(reader, collection, SEARCH_STEPS, pass_element, state);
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

static hs_error *step_from_object(follower *state, bool is_field)
{
    const hs_value *value = state->value;
    const hs_class *class = hs_class_of(state->values->reader, value->address);
    if (class)
        return is_field ? step_to_field(state, class) : step_to_element(state, class);
    if (value->kind == HS_VALUE_UNAVAILABLE)
        return hs_fail(HS_ERROR_BAD_INPUT, NULL, "%s cannot be read", state->done);
    return hs_fail(HS_ERROR_ARGUMENT, "End the path there.", "%s is %s", state->done,
                   value->kind == HS_VALUE_NULL ? "null" : "no object");
}

hs_error *hs_follow_path(hs_value_reader *values, const char *path, const char *rest,
                         const hs_class *class, hs_value *value)
{
    hs_arena *arena = &values->reader->scratch;
    for (hs_path_step step; *rest; class = NULL) {
        follower state = {values, value, .done = hs_arena_text(arena, path, (size_t)(rest - path))};
        if (!hs_next_path_step(&rest, &step))
            return hs_fail(HS_ERROR_ARGUMENT, "A step is .field, [3] or [\"key\"].",
                           "the path is not understood from here on: %s", rest);
        state.text = hs_arena_text(arena, step.text, step.length);
        HS_TRY(class ? step_to_static(&state, class) : step_from_object(&state, step.is_field));
    }
    return NULL;
}
