#include "hotspot/code/scope_values.h"

#define NESTING_LIMIT 200
#define VALUE_LIMIT 20000

/* debugInfo.cpp: each ScopeValue starts with one of these. */
enum {
    LOCATION_CODE,
    CONSTANT_INT_CODE,
    CONSTANT_OOP_CODE,
    CONSTANT_LONG_CODE,
    CONSTANT_DOUBLE_CODE,
    OBJECT_CODE,
    OBJECT_ID_CODE,
    AUTO_BOX_OBJECT_CODE,
    MARKER_CODE,
    OBJECT_MERGE_CODE
};

/* location.hpp: a Location is one number. Its offset is a VMReg, or counts slots from sp. */
enum { TYPE_MASK = 0x0f, INVALID_TYPE = 0, IN_REGISTER = 0x10, OFFSET_SHIFT = 5 };

typedef struct {
    uint32_t id;
    hs_scope_value value;
} pooled_object;

typedef struct {
    const hs_code_blob *blob;
    int depth, budget;
    hs_arena *arena;
    HS_LIST(pooled_object) objects;
} context;

static hs_scope_value read_value(hs_stream *stream, context *state);

hs_scope_value hs_read_location(hs_stream *stream)
{
    uint32_t bits = hs_stream_number(stream), offset = bits >> OFFSET_SHIFT,
             type = bits & TYPE_MASK;
    if (type == INVALID_TYPE) /* a dead value */
        return (hs_scope_value){0};
    bool is_narrow = type == stream->vm->layout.location_narrow_oop;
    if (bits & IN_REGISTER)
        return (hs_scope_value){HS_VALUE_IN_REGISTER, is_narrow, offset};
    return (hs_scope_value){HS_VALUE_IN_FRAME, is_narrow, (uint64_t)HS_STACK_SLOT_SIZE * offset};
}

/* Reads a count and that many values, and returns the first. */
static hs_scope_value read_list(hs_stream *stream, context *state)
{
    hs_scope_value first = {0};
    for (uint32_t i = 0, count = hs_stream_number(stream); i < count && state->budget > 0; i++) {
        hs_scope_value value = read_value(stream, state);
        first = i == 0 ? value : first;
    }
    return first;
}

/* An ObjectValue is an id, a class and its fields. An ObjectMergeValue is an id, a selector, a
 * pointer and the candidates, one of which it is. */
static hs_scope_value read_object(hs_stream *stream, context *state, uint32_t code)
{
    uint32_t id = hs_stream_number(stream);
    hs_scope_value object;
    if (code == OBJECT_MERGE_CODE) {
        read_value(stream, state);
        read_value(stream, state);
        object = read_list(stream, state); /* they share a class */
    } else {
        /* Newer VMs put the flag is_root here. The code of the class that follows is never 0 or 1.
         */
        stream->next += hs_vm_read(stream->vm, stream->next, 1) <= 1;
        object = read_value(stream, state);
        object.kind = object.kind == HS_VALUE_CONSTANT ? HS_VALUE_SCALAR_REPLACED : HS_VALUE_OTHER;
        read_list(stream, state);
    }
    HS_PUSH(state->arena, state->objects, (pooled_object){id, object});
    return object;
}

static hs_scope_value find_object(context *state, uint32_t id)
{
    HS_EACH (object, state->objects)
        if (object->id == id)
            return object->value;
    return (hs_scope_value){0};
}

static hs_scope_value read_coded(hs_stream *stream, context *state, uint32_t code)
{
    uint32_t number;
    switch (code) {
    case LOCATION_CODE:
        return hs_read_location(stream);
    case CONSTANT_OOP_CODE:
        number = hs_stream_number(stream);
        return (hs_scope_value){number ? HS_VALUE_CONSTANT : HS_VALUE_OTHER, false,
                                state->blob->oops + 8 * ((uint64_t)number - 1)};
    case OBJECT_CODE:
    case AUTO_BOX_OBJECT_CODE:
    case OBJECT_MERGE_CODE:
        return read_object(stream, state, code);
    case OBJECT_ID_CODE:
        return find_object(state, hs_stream_number(stream));
    case CONSTANT_LONG_CODE:
    case CONSTANT_DOUBLE_CODE:
    case CONSTANT_INT_CODE:
        for (int halves = code == CONSTANT_INT_CODE ? 1 : 2; halves > 0; halves--)
            hs_stream_number(stream);
        return (hs_scope_value){0};
    default:
        state->budget = code == MARKER_CODE ? state->budget : 0;
        return (hs_scope_value){0};
    }
}

static hs_scope_value read_value(hs_stream *stream, context *state)
{
    if (--state->budget <= 0 || state->depth == NESTING_LIMIT) {
        state->budget = 0;
        return (hs_scope_value){0};
    }
    state->depth++;
    hs_scope_value value = read_coded(stream, state, hs_stream_number(stream));
    state->depth--;
    return value;
}

hs_scope_value hs_read_scope_value(hs_stream *stream, const hs_code_blob *blob, uint64_t objects)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    context state = {.blob = blob, .budget = VALUE_LIMIT, .arena = &arena};
    hs_stream ahead = *stream;
    if (objects && hs_stream_number(&ahead) == OBJECT_ID_CODE)
        read_list(&(hs_stream){stream->vm, blob->scopes_data + objects}, &state);
    state.budget = VALUE_LIMIT;
    return read_value(stream, &state);
}
