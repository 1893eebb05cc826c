#include "arch/lookahead.h"

#include <string.h>

#define STEP_LIMIT 30000 /* the stubs for ciphers are unrolled */
#define PATH_LIMIT 24
#define VISIT_SLOTS 2048
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15) /* of 2^64: it scatters addresses */

_Static_assert((VISIT_SLOTS & (VISIT_SLOTS - 1)) == 0, "a slot is chosen with a mask");

typedef struct {
    hs_emulator paths[PATH_LIMIT];
    size_t count;
} path_stack;

/* A depth-first search of the code's branches. */
typedef struct {
    const hs_code_region *region;
    /* Paths not taken yet. Those that pass a call wait longest: it might never return. */
    path_stack branches, after_calls;
    hs_address visited[VISIT_SLOTS]; /* a collision only costs steps */
    /* The first jump that could not be followed, for when nothing better is reached. */
    hs_landmark jump;
    hs_emulator at_jump;
} search;

typedef enum { GO_ON, DEAD_END, ARRIVED } progress;

/* False if the address has been visited before. */
static bool visit(search *state, hs_address pc)
{
    hs_address *slot = &state->visited[pc * GOLDEN_RATIO >> 40 & (VISIT_SLOTS - 1)];
    bool is_new = *slot != pc;
    *slot = pc;
    return is_new;
}

static bool is_inside(const search *state, hs_address pc)
{
    return state->region->contains(state->region->context, pc);
}

static void postpone(search *state, path_stack *stack, const hs_emulator *path, hs_address pc)
{
    if (stack->count == PATH_LIMIT || !visit(state, pc))
        return;
    stack->paths[stack->count] = *path;
    stack->paths[stack->count++].registers.pc = pc;
}

static bool resume_postponed(search *state, hs_emulator *path)
{
    path_stack *stack = state->branches.count ? &state->branches : &state->after_calls;
    if (stack->count == 0)
        return false;
    *path = stack->paths[--stack->count];
    return true;
}

static progress note_jump(search *state, hs_emulator *path, hs_address target, hs_landmark kind)
{
    path->registers.pc = target;
    if (state->jump == HS_REACHED_NOTHING) {
        state->jump = kind;
        state->at_jump = *path;
    }
    return DEAD_END;
}

static progress jump(search *state, hs_emulator *path, hs_address target)
{
    if (!is_inside(state, target))
        return note_jump(state, path, target, HS_REACHED_JUMP_OUT);
    path->registers.pc = target;
    return visit(state, target) ? GO_ON : DEAD_END;
}

static progress call(search *state, hs_emulator *path, const hs_instruction *instruction)
{
    /* A call of the next instruction is only a way to get the pc. */
    if (instruction->target == path->registers.pc) {
        path->arch->execute(path, instruction);
        return GO_ON;
    }
    hs_emulator_skip_call(path);
    postpone(state, &state->after_calls, path, path->registers.pc);
    return DEAD_END;
}

/* The path's pc is already past the instruction. Only a return arrives. */
static progress follow(search *state, hs_emulator *path, const hs_instruction *instruction)
{
    int target_register = instruction->target_register;
    switch (instruction->flow) {
    case HS_FLOW_NEXT:
        path->arch->execute(path, instruction);
        return GO_ON;
    case HS_FLOW_JUMP:
        return jump(state, path, instruction->target);
    case HS_FLOW_BRANCH:
        if (is_inside(state, instruction->target))
            postpone(state, &state->branches, path, instruction->target);
        return GO_ON;
    case HS_FLOW_SLOT_JUMP:
        if (state->region->kind == HS_REGION_GENERATED)
            return note_jump(state, path, 0, HS_REACHED_COMPUTED_JUMP);
        return jump(state, path, hs_peek(&path->memory, instruction->target, 8));
    case HS_FLOW_COMPUTED_JUMP:
        return note_jump(
            state, path,
            target_register == HS_NO_REGISTER
                ? 0
                : hs_unsigned_pc(&path->memory, path->registers.general[target_register]),
            HS_REACHED_COMPUTED_JUMP);
    case HS_FLOW_CALL:
        return call(state, path, instruction);
    case HS_FLOW_RETURN:
        path->arch->execute_return(path);
        return path->registers.pc && hs_emulator_sp(path) ? ARRIVED : DEAD_END;
    case HS_FLOW_TRAP:
        break;
    }
    return DEAD_END;
}

static hs_landmark interpreter_landmark(const hs_emulator *path, const hs_instruction *instruction)
{
    if (instruction->starts_frame)
        return HS_REACHED_NEW_FRAME;
    return instruction->accesses_frame && !path->has_set_frame_pointer ? HS_REACHED_FRAME_ACCESS
                                                                       : HS_REACHED_NOTHING;
}

/* `*reached` counts only on arrival. */
static progress advance(search *state, hs_emulator *path, hs_landmark *reached)
{
    const hs_code_region *region = state->region;
    hs_address pc = path->registers.pc;
    if (region->kind == HS_REGION_NATIVE && path->arch->is_signal_return(&path->memory, pc)) {
        hs_emulator_return_from_signal(path);
        *reached = HS_REACHED_SIGNAL_RETURN;
        return ARRIVED;
    }
    /* A stack pointer that is not known can still come back from the frame pointer, or in an
     * interpreter from a register of its own. */
    if (!hs_emulator_sp(path) && !hs_emulator_fp(path) && region->kind != HS_REGION_INTERPRETER)
        return DEAD_END;
    hs_instruction instruction;
    if (!path->arch->decode(&path->memory, pc, &instruction))
        return DEAD_END;
    path->registers.pc += instruction.length;
    if (region->kind == HS_REGION_INTERPRETER) {
        *reached = interpreter_landmark(path, &instruction);
        if (*reached != HS_REACHED_NOTHING)
            return ARRIVED;
    }
    if (region->is_safepoint && region->is_safepoint(region->context, pc, &instruction)) {
        *reached = HS_REACHED_SAFEPOINT;
        return hs_emulator_sp(path) ? ARRIVED : DEAD_END;
    }
    *reached = HS_REACHED_RETURN;
    return follow(state, path, &instruction);
}

hs_landmark hs_look_ahead(const hs_code_region *region, hs_emulator *emulator)
{
    search state; /* most of it is room for paths, which need not be cleared */
    state.region = region;
    state.branches.count = state.after_calls.count = 0;
    state.jump = HS_REACHED_NOTHING;
    memset(state.visited, 0, sizeof state.visited);

    hs_emulator path = *emulator;
    path.has_set_frame_pointer = false;
    for (int steps = 0; steps < STEP_LIMIT; steps++) {
        hs_landmark reached = HS_REACHED_NOTHING;
        progress made = advance(&state, &path, &reached);
        if (made == ARRIVED) {
            *emulator = path;
            return reached;
        }
        if (made == GO_ON)
            continue;
        /* An interpreter's jumps are its way of returning; elsewhere they are the last resort. */
        if (region->kind == HS_REGION_INTERPRETER && state.jump != HS_REACHED_NOTHING)
            break;
        if (!resume_postponed(&state, &path))
            break;
    }
    if (state.jump != HS_REACHED_NOTHING)
        *emulator = state.at_jump;
    return state.jump;
}
