#include "access/debugd/serialized.h"

#include "base/arena.h"

#include <stdio.h>
#include <string.h>

#define SIZE_LIMIT ((size_t)2 << 20)
#define DEPTH_LIMIT 48
#define ITEM_LIMIT 200000

/* java.io.ObjectStreamConstants: baseWireHandle, the TC_ tags and the SC_ flags. */
#define FIRST_HANDLE 0x7e0000
enum {
    NULL_TAG = 0x70,
    REFERENCE,
    CLASS_DESCRIPTION,
    OBJECT,
    STRING = HS_TAG_STRING,
    ARRAY,
    CLASS,
    BLOCK = HS_TAG_BLOCK,
    END_OF_BLOCKS,
    LONG_BLOCK = 0x7a,
    PROXY_DESCRIPTION = 0x7d,
    ENUM
};
enum { HAS_WRITE_METHOD = 1, IS_EXTERNALIZABLE = 4 };

typedef struct description {
    const char *name;
    uint64_t flags;
    HS_LIST(char) field_types;
    const struct description *parent;
} description;

typedef struct {
    hs_byte_source source;
    hs_serialized *value;
    hs_arena arena;
    HS_LIST(description *) handles; /* NULL for what is no class */
    size_t size, items;
    int depth;
    bool failed;
} parser;

static void read_content(parser *state, uint64_t tag);

static void read_into(parser *state, void *data, size_t size)
{
    state->failed = state->failed || size > SIZE_LIMIT - state->size ||
                    !state->source.read(state->source.context, data, size);
    state->size += state->failed ? 0 : size;
}

static uint64_t read_number(parser *state, size_t size)
{
    uint8_t bytes[8];
    read_into(state, bytes, size);
    return state->failed ? 0 : hs_big_endian(bytes, size);
}

static void append(parser *state, hs_buffer *buffer, size_t size)
{
    char *room = size <= SIZE_LIMIT ? hs_buffer_reserve(buffer, size) : NULL;
    state->failed |= !room;
    read_into(state, room, size);
    if (room)
        hs_buffer_commit(buffer, state->failed ? 0 : size);
}

static const char *read_name(parser *state)
{
    size_t length = read_number(state, 2);
    char *text = hs_arena_array(&state->arena, length + 1, 1);
    state->failed |= !text;
    read_into(state, text, length);
    return state->failed ? "" : text;
}

static void add_handle(parser *state, description *class)
{
    state->failed |= !HS_PUSH(&state->arena, state->handles, class);
}

static bool enter(parser *state)
{
    state->failed |= ++state->depth > DEPTH_LIMIT || ++state->items > ITEM_LIMIT;
    return !state->failed;
}

static void read_annotations(parser *state)
{
    for (uint64_t tag; (tag = read_number(state, 1)) != END_OF_BLOCKS && !state->failed;)
        read_content(state, tag);
}

static size_t primitive_size(char type)
{
    static const char types[] = "BZCSIFJD";
    const char *found = type ? strchr(types, type) : NULL;
    return found ? (size_t)1 << (found - types) / 2 : 0;
}

static void read_fields(parser *state, description *class)
{
    size_t strings = state->value->strings.length;
    for (uint64_t count = read_number(state, 2); count > 0 && !state->failed; count--) {
        char type = (char)read_number(state, 1);
        read_name(state);
        state->failed |= !HS_PUSH(&state->arena, class->field_types, type);
        if (!primitive_size(type))
            read_content(state, read_number(state, 1));
    }
    hs_buffer_truncate(&state->value->strings, strings); /* the names of types are no values */
}

static const description *read_description(parser *state, uint64_t tag)
{
    if (tag == NULL_TAG)
        return NULL;
    if (tag == REFERENCE) {
        uint64_t index = read_number(state, 4) - FIRST_HANDLE;
        state->failed |= index >= state->handles.count;
        return state->failed ? NULL : state->handles.items[index];
    }
    description *class = HS_NEW(&state->arena, description);
    state->failed |= !class || (tag != CLASS_DESCRIPTION && tag != PROXY_DESCRIPTION);
    if (!class || !enter(state))
        return NULL;
    add_handle(state, class);
    class->name = tag == CLASS_DESCRIPTION ? read_name(state) : "a proxy";
    if (tag == CLASS_DESCRIPTION) {
        read_number(state, 8); /* its version */
        class->flags = read_number(state, 1);
        read_fields(state, class);
    }
    for (uint64_t count = tag == PROXY_DESCRIPTION ? read_number(state, 4) : 0;
         count > 0 && !state->failed; count--)
        read_name(state);
    read_annotations(state);
    class->parent = read_description(state, read_number(state, 1));
    state->depth--;
    return class;
}

static void read_instance(parser *state, const description *class)
{
    if (!enter(state))
        return;
    if (class->parent && !(class->flags & IS_EXTERNALIZABLE))
        read_instance(state, class->parent);
    for (size_t i = 0; i < class->field_types.count && !state->failed; i++) {
        size_t size = primitive_size(class->field_types.items[i]);
        if (size)
            read_number(state, size);
        else
            read_content(state, read_number(state, 1));
    }
    if (class->flags & (HAS_WRITE_METHOD | IS_EXTERNALIZABLE))
        read_annotations(state);
    state->depth--;
}

static void read_array(parser *state, const description *class)
{
    uint64_t count = read_number(state, 4);
    size_t size = *class->name == '[' ? primitive_size(class->name[1]) : 0;
    if (size) {
        hs_buffer_truncate(&state->value->array, 0);
        append(state, &state->value->array, count * size);
    }
    for (; !size && count > 0 && !state->failed; count--)
        read_content(state, read_number(state, 1));
}

static void read_described(parser *state, uint64_t tag)
{
    const description *class = read_description(state, read_number(state, 1));
    state->failed |= !class;
    if (!class || state->failed)
        return;
    add_handle(state, NULL);
    if (!state->value->class_name[0])
        snprintf(state->value->class_name, sizeof state->value->class_name, "%s", class->name);
    if (tag == OBJECT)
        read_instance(state, class);
    else if (tag == ARRAY)
        read_array(state, class);
    else if (tag == ENUM)
        read_content(state, read_number(state, 1));
}

static void read_content(parser *state, uint64_t tag)
{
    if (!enter(state))
        return;
    if (tag == OBJECT || tag == ARRAY || tag == CLASS || tag == ENUM) {
        read_described(state, tag);
    } else if (tag == STRING) {
        add_handle(state, NULL);
        append(state, &state->value->strings, read_number(state, 2));
        hs_buffer_add_char(&state->value->strings, '\0');
    } else if (tag == BLOCK || tag == LONG_BLOCK) {
        append(state, &state->value->blocks, read_number(state, tag == BLOCK ? 1 : 4));
    } else {
        read_description(state, tag);
    }
    state->depth--;
}

bool hs_read_serialized_start(hs_byte_source source, hs_serialized *value)
{
    parser state = {.source = source, .value = value};
    hs_buffer_truncate(&value->blocks, 0);
    hs_buffer_truncate(&value->array, 0);
    hs_buffer_truncate(&value->strings, 0);
    value->class_name[0] = '\0';
    if (read_number(&state, 4) != HS_STREAM_MAGIC || read_number(&state, 1) != BLOCK)
        return false;
    read_content(&state, BLOCK);
    return !state.failed;
}

bool hs_read_serialized_object(hs_byte_source source, hs_serialized *value)
{
    parser state = {.source = source, .value = value};
    read_content(&state, read_number(&state, 1));
    hs_arena_free(&state.arena);
    return !state.failed;
}

void hs_serialized_free(hs_serialized *value)
{
    hs_buffer_free(&value->blocks);
    hs_buffer_free(&value->array);
    hs_buffer_free(&value->strings);
}
