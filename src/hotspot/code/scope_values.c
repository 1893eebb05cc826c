#include "hotspot/code/scope_values.h"

#define NESTING_LIMIT 200
#define VALUE_LIMIT 70000 /* a method has at most 65,535 locals */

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
enum { TYPE_MASK = 0x0f, INVALID_TYPE = 0, OOP_TYPE = 2, IN_REGISTER = 0x10, OFFSET_SHIFT = 5 };

typedef struct {
    const hs_code_blob *blob;
    int depth, budget;
    hs_arena *arena;
    hs_map objects; /* by id */
} context;

static hs_scope_value read_value(hs_stream *stream, context *state);

hs_scope_value hs_read_location(hs_stream *stream)
{
    uint32_t bits = hs_stream_number(stream), offset = bits >> OFFSET_SHIFT,
             type = bits & TYPE_MASK;
    if (type == INVALID_TYPE)
        return (hs_scope_value){0};
    bool is_narrow = type == stream->vm->layout.location_narrow_oop;
    return (hs_scope_value){.kind = bits & IN_REGISTER ? HS_SCOPE_IN_REGISTER : HS_SCOPE_IN_FRAME,
                            .is_oop = is_narrow || type == OOP_TYPE,
                            .is_narrow = is_narrow,
                            .at = bits & IN_REGISTER ? offset : HS_STACK_SLOT_SIZE * offset};
}

/* A count, and that many values. */
static hs_scope_values read_list(hs_stream *stream, context *state)
{
    hs_scope_values list = {0};
    for (uint32_t i = 0, count = hs_stream_number(stream); i < count && state->budget > 0; i++) {
        hs_scope_value value = read_value(stream, state);
        HS_PUSH(state->arena, list, value);
    }
    return list;
}

static hs_scope_value refer_to(const hs_scope_object *object)
{
    if (!object || !object->mirror_slot)
        return (hs_scope_value){0};
    return (hs_scope_value){.kind = HS_SCOPE_SCALAR_REPLACED,
                            .is_oop = true,
                            .at = object->mirror_slot,
                            .object = object};
}

/* An ObjectValue is an id, a class and its fields, which may refer back to it. An ObjectMergeValue
 * is an id, a selector, a pointer and the candidates, which share a class. */
static hs_scope_value read_object(hs_stream *stream, context *state, uint32_t code)
{
    hs_scope_object *object = hs_map_put(state->arena, &state->objects, hs_stream_number(stream),
                                         HS_NEW(state->arena, hs_scope_object));
    if (!object) {
        state->budget = 0;
    } else if (code == OBJECT_MERGE_CODE) {
        object->is_merge = true;
        object->selector = read_value(stream, state);
        object->merge_pointer = read_value(stream, state);
        object->values = read_list(stream, state);
        if (object->values.count && object->values.items->object)
            object->mirror_slot = object->values.items->at;
    } else {
        /* Newer VMs put the flag is_root here. The code of the class is never 0 or 1. */
        stream->next += hs_vm_read(stream->vm, stream->next, 1) <= 1;
        hs_scope_value class = read_value(stream, state);
        object->mirror_slot = class.kind == HS_SCOPE_CONSTANT_OOP ? class.at : 0;
        object->values = read_list(stream, state);
    }
    return refer_to(object);
}

/* compressedStream.cpp writes a double's halves with their bits reversed, since round numbers end
 * in zeros. */
static uint64_t read_reversed(hs_stream *stream)
{
    uint32_t bits = hs_stream_number(stream), reversed = 0;
    for (int i = 0; i < 32; i++, bits >>= 1)
        reversed = reversed << 1 | (bits & 1);
    return reversed;
}

static uint64_t read_constant(hs_stream *stream, uint32_t code)
{
    if (code == CONSTANT_DOUBLE_CODE) {
        uint64_t high = read_reversed(stream);
        return high << 32 | read_reversed(stream);
    }
    uint64_t low = (uint32_t)hs_stream_signed(stream);
    return code == CONSTANT_INT_CODE ? low : (uint64_t)hs_stream_signed(stream) << 32 | low;
}

static hs_scope_value read_coded(hs_stream *stream, context *state, uint32_t code)
{
    uint64_t index;
    switch (code) {
    case LOCATION_CODE:
        return hs_read_location(stream);
    case CONSTANT_OOP_CODE:
        index = hs_stream_number(stream);
        return (hs_scope_value){.kind = HS_SCOPE_CONSTANT_OOP,
                                .is_oop = true,
                                .at = index ? state->blob->oops + 8 * (index - 1) : 0};
    case OBJECT_CODE:
    case AUTO_BOX_OBJECT_CODE:
    case OBJECT_MERGE_CODE:
        return read_object(stream, state, code);
    case OBJECT_ID_CODE:
        return refer_to(hs_map_get(&state->objects, hs_stream_number(stream)));
    case CONSTANT_LONG_CODE:
    case CONSTANT_DOUBLE_CODE:
    case CONSTANT_INT_CODE:
        return (hs_scope_value){.kind = HS_SCOPE_CONSTANT_NUMBER,
                                .at = read_constant(stream, code)};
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

static void read_object_pool(hs_vm *vm, context *state, uint64_t objects)
{
    if (objects)
        read_list(&(hs_stream){vm, state->blob->scopes_data + objects}, state);
    state->budget = VALUE_LIMIT;
}

hs_scope_value hs_read_scope_value(hs_stream *stream, const hs_code_blob *blob, uint64_t objects)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    context state = {.blob = blob, .budget = VALUE_LIMIT, .arena = &arena};
    hs_stream ahead = *stream;
    read_object_pool(stream->vm, &state, hs_stream_number(&ahead) == OBJECT_ID_CODE ? objects : 0);
    hs_scope_value value = read_value(stream, &state);
    value.object = NULL;
    return value;
}

hs_scope_values hs_read_scope_values(hs_reader *reader, const hs_code_blob *blob, uint64_t offset,
                                     uint64_t objects)
{
    context state = {.blob = blob, .budget = VALUE_LIMIT, .arena = &reader->scratch};
    uint64_t faults = reader->vm->memory.faults;
    if (!offset)
        return (hs_scope_values){0};
    read_object_pool(reader->vm, &state, objects);
    hs_scope_values values =
        read_list(&(hs_stream){reader->vm, blob->scopes_data + offset}, &state);
    return state.budget > 0 && reader->vm->memory.faults == faults ? values : (hs_scope_values){0};
}
