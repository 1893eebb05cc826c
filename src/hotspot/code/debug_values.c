#include "hotspot/code/debug_values.h"

#define NESTING_LIMIT 200
#define VALUE_LIMIT 20000

enum { LOCATION, INT, OOP, LONG, DOUBLE, OBJECT, OBJECT_ID, BOX, MARKER, MERGE };

typedef struct {
    uint32_t id;
    hs_value value;
} pooled_object;

typedef struct {
    const hs_blob *blob;
    int depth, budget;
    hs_arena *arena;
    HS_LIST(pooled_object) objects;
} context;

static hs_value read_value(hs_stream *stream, context *state);

hs_value hs_read_location(hs_stream *stream)
{
    uint32_t bits = hs_stream_number(stream), place = bits >> 5, type = bits & 15;
    if (type == 0) /* a dead value */
        return (hs_value){0};
    return (hs_value){bits & 16 ? HS_VALUE_IN_REGISTER : HS_VALUE_IN_FRAME,
                      type == stream->vm->layout.location_narrow_oop,
                      bits & 16 ? place : 4 * place};
}

/* Reads a count and that many values, and returns the first. */
static hs_value read_list(hs_stream *stream, context *state)
{
    hs_value first = {0};
    for (uint32_t i = 0, count = hs_stream_number(stream); i < count && state->budget > 0; i++) {
        hs_value value = read_value(stream, state);
        first = i == 0 ? value : first;
    }
    return first;
}

static hs_value read_object(hs_stream *stream, context *state, uint32_t code)
{
    uint32_t id = hs_stream_number(stream);
    hs_value object;
    if (code == MERGE) {
        read_value(stream, state); /* which of the candidates it is; they share a class */
        read_value(stream, state);
        object = read_list(stream, state);
    } else {
        /* Some VMs put a flag here. The code of the class that follows is never 0 or 1. */
        stream->next += hs_vm_read(stream->vm, stream->next, 1) <= 1;
        object = read_value(stream, state);
        object.kind = object.kind == HS_VALUE_CONSTANT ? HS_VALUE_SCALAR_REPLACED : HS_VALUE_OTHER;
        read_list(stream, state);
    }
    HS_PUSH(state->arena, state->objects, (pooled_object){id, object});
    return object;
}

static hs_value find_object(context *state, uint32_t id)
{
    HS_EACH (object, state->objects)
        if (object->id == id)
            return object->value;
    return (hs_value){0};
}

static hs_value read_coded(hs_stream *stream, context *state, uint32_t code)
{
    uint32_t number;
    switch (code) {
    case LOCATION:
        return hs_read_location(stream);
    case OOP:
        number = hs_stream_number(stream);
        return (hs_value){number ? HS_VALUE_CONSTANT : HS_VALUE_OTHER, false,
                          state->blob->oops + 8 * ((uint64_t)number - 1)};
    case OBJECT:
    case BOX:
    case MERGE:
        return read_object(stream, state, code);
    case OBJECT_ID:
        return find_object(state, hs_stream_number(stream));
    case LONG:
    case DOUBLE:
    case INT:
        for (int halves = code == INT ? 1 : 2; halves > 0; halves--)
            hs_stream_number(stream);
        return (hs_value){0};
    default:
        state->budget = code == MARKER ? state->budget : 0;
        return (hs_value){0};
    }
}

static hs_value read_value(hs_stream *stream, context *state)
{
    if (--state->budget <= 0 || state->depth == NESTING_LIMIT) {
        state->budget = 0;
        return (hs_value){0};
    }
    state->depth++;
    hs_value value = read_coded(stream, state, hs_stream_number(stream));
    state->depth--;
    return value;
}

hs_value hs_read_debug_value(hs_stream *stream, const hs_blob *blob, uint64_t objects)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    context state = {.blob = blob, .budget = VALUE_LIMIT, .arena = &arena};
    hs_stream ahead = *stream;
    if (objects && hs_stream_number(&ahead) == OBJECT_ID)
        read_list(&(hs_stream){stream->vm, blob->scopes + objects}, &state);
    state.budget = VALUE_LIMIT;
    return read_value(stream, &state);
}
