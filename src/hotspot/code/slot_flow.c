/* Nothing in a frame says what its slots hold, so the bytecodes are followed, as the collector does
 * for interpreted frames (generateOopMap.cpp). Each slot has a set of what it may hold, and sets
 * are joined where paths meet. Here any instruction may throw, so a slot that is surely a reference
 * by this count is one by the collector's too, and has been kept up to date. */
#include "hotspot/code/slot_flow.h"

#include "hotspot/code/bytecodes.h"

#define WORK_LIMIT 4000000 /* instructions and slots that are looked at, for one run */

enum {
    UNSET = 1 << HS_SLOT_TYPE_COUNT,
    ORIGINAL = UNSET << 1 /* what it held where the run began */
};

typedef struct {
    const hs_bytecodes *code;
    size_t slot_count;
    hs_arena arena;
    hs_map at_targets; /* by bci: the sets on the way there */
    HS_LIST(uint32_t) waiting;
    int64_t work;
    uint32_t goal;
    uint8_t *at_goal;
    hs_slot *slots;
} flow;

static bool join(flow *state, uint8_t *into, const uint8_t *sets)
{
    uint8_t added = 0;
    for (size_t i = 0; i < state->slot_count; i++) {
        added |= sets[i] & (uint8_t)~into[i];
        into[i] |= sets[i];
    }
    state->work += (int64_t)state->slot_count;
    return added;
}

static uint8_t *new_sets(flow *state)
{
    return hs_arena_array(&state->arena, state->slot_count + 1, 1);
}

static void flow_to(flow *state, uint32_t bci, const uint8_t *sets)
{
    uint8_t *known = hs_map_get(&state->at_targets, bci);
    if (!known && state->work < WORK_LIMIT)
        known = hs_map_put(&state->arena, &state->at_targets, bci, new_sets(state));
    if (known && join(state, known, sets))
        HS_PUSH(&state->arena, state->waiting, bci);
}

/* A handler sees nothing new until a slot has been written. */
static void flow_to_handlers(flow *state, uint32_t bci, const uint8_t *sets, bool has_changed)
{
    HS_EACH (handler, state->code->handlers)
        if (bci >= handler->start && bci < handler->end && (has_changed || bci == handler->start))
            flow_to(state, handler->target, sets);
    state->work += (int64_t)state->code->handlers.count;
}

static void store(flow *state, uint8_t *sets, size_t slot, hs_slot_type type)
{
    if (slot > 0 && sets[slot - 1] & (1 << HS_SLOT_LONG | 1 << HS_SLOT_DOUBLE))
        sets[slot - 1] |= UNSET; /* its second half is gone */
    sets[slot] = (uint8_t)(1 << type);
    if (hs_is_two_slots(type) && slot + 1 < state->slot_count)
        sets[slot + 1] = UNSET;
}

/* Follows the code from `bci` until it jumps away, or comes to a place that others jump to. */
static bool follow(flow *state, uint32_t bci, uint8_t *sets)
{
    for (bool has_changed = true; ++state->work < WORK_LIMIT;) {
        hs_bytecode next;
        if (!hs_decode_bytecode(state->code, bci, &next))
            return false;
        if (bci == state->goal)
            join(state, state->at_goal, sets);
        flow_to_handlers(state, bci, sets, has_changed);
        if (next.loads && sets[next.slot] & ORIGINAL)
            state->slots[next.slot].is_live = true;
        if ((has_changed = next.stores))
            store(state, sets, next.slot, next.type);
        for (uint32_t i = 0; i < next.target_count; i++)
            flow_to(state, hs_branch_target(state->code, &next, i), sets);
        if (!next.falls_through)
            return true;
        bci += next.length;
        if (hs_map_get(&state->at_targets, bci)) {
            flow_to(state, bci, sets);
            return true;
        }
    }
    return false;
}

/* It uses up `sets`. */
static bool run(flow *state, uint32_t start, uint8_t *sets)
{
    state->at_targets = (hs_map){0};
    state->work = 0;
    flow_to(state, start, sets);
    while (state->waiting.count) {
        uint32_t bci = state->waiting.items[--state->waiting.count];
        memcpy(sets, hs_map_get(&state->at_targets, bci), state->slot_count);
        if (!follow(state, bci, sets))
            return false;
    }
    return !state->arena.failed && state->work < WORK_LIMIT;
}

/* Also checks that the code decodes from end to end. */
static bool find_writes(const hs_bytecodes *code, hs_slot *slots, bool *has_subroutines)
{
    hs_bytecode next;
    for (uint32_t bci = 0; bci < code->size; bci += next.length) {
        if (!hs_decode_bytecode(code, bci, &next))
            return false;
        *has_subroutines |= next.is_subroutine;
        for (uint32_t i = 0; next.stores && i <= hs_is_two_slots(next.type); i++)
            slots[next.slot + i].is_written = true;
    }
    return true;
}

static void follow_types_and_uses(const hs_bytecodes *code, uint32_t bci, hs_slot *slots)
{
    flow state = {.code = code, .slot_count = code->slot_count, .goal = bci, .slots = slots};
    uint8_t *sets = new_sets(&state);
    state.at_goal = new_sets(&state);
    for (size_t i = 0; sets && i < state.slot_count; i++)
        sets[i] = (uint8_t)(slots[i].type == HS_SLOT_UNSURE ? UNSET : 1 << slots[i].type);
    bool is_known = sets && state.at_goal && run(&state, 0, sets);
    for (size_t i = 0; is_known && i < state.slot_count; i++) {
        unsigned set = state.at_goal[i];
        slots[i].type = __builtin_popcount(set) == 1 && set < UNSET
                            ? (hs_slot_type)__builtin_ctz(set)
                            : HS_SLOT_UNSURE;
        slots[i].is_followed = true;
    }
    if (is_known)
        run(&state, bci, memset(sets, ORIGINAL, state.slot_count));
    hs_arena_free(&state.arena);
}

bool hs_follow_slots(hs_reader *reader, const hs_method *method, int32_t bci, hs_slot *slots)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    hs_bytecodes code;
    bool has_subroutines = false;
    if (!hs_read_bytecodes(reader, method, &arena, &code) ||
        !find_writes(&code, slots, &has_subroutines))
        return false;
    if (bci != HS_ANY_BCI && code.size && !has_subroutines)
        follow_types_and_uses(&code, (uint32_t)bci, slots);
    for (size_t i = 0; i < code.slot_count; i++) {
        bool loses_half = hs_is_two_slots(slots[i].type) && slots[i + 1].is_written;
        if (!slots[i].is_followed && (slots[i].is_written || loses_half))
            slots[i].type = HS_SLOT_UNSURE;
    }
    return true;
}
