#include "native/dwarf_expression.h"

#include <dwarf.h>

#define STACK_DEPTH 16

typedef struct {
    const hs_dwarf_frame *frame;
    uint64_t stack[STACK_DEPTH];
    size_t depth;
    bool failed;
} evaluation;

static void push(evaluation *state, uint64_t value)
{
    state->failed |= state->depth == STACK_DEPTH;
    if (!state->failed)
        state->stack[state->depth++] = value;
}

static uint64_t pop(evaluation *state)
{
    state->failed |= state->depth == 0;
    return state->failed ? 0 : state->stack[--state->depth];
}

static void push_register(evaluation *state, uint64_t number, uint64_t offset)
{
    const hs_arch *arch = state->frame->memory->target->arch;
    uint64_t value = 0;
    if (number < (uint64_t)arch->register_count)
        value = state->frame->registers->general[arch->dwarf.general[number]];
    else if (number == (uint64_t)arch->dwarf.pc)
        value = state->frame->registers->pc;
    state->failed |= value == 0;
    push(state, value + offset);
}

static bool read_word(hs_memory *memory, hs_address address, uint64_t *value)
{
    uint64_t faults = memory->faults;
    *value = hs_memory_unsigned(memory, address, sizeof *value);
    return memory->faults == faults;
}

static uint64_t load(evaluation *state, hs_address address)
{
    uint64_t value = 0;
    state->failed = state->failed || !read_word(state->frame->memory, address, &value);
    return value;
}

static uint64_t combine(evaluation *state, uint8_t operation)
{
    uint64_t right = pop(state), left = pop(state);
    switch (operation) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return left << (right & 63);
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        state->failed = true;
        return 0;
    }
}

/* The operations that compilers, linkers and hand-written code use for frames. */
static void perform(evaluation *state, const Dwarf_Op *step)
{
    uint8_t atom = step->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        push(state, atom - (unsigned)DW_OP_lit0);
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        push(state, step->number);
    else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        push_register(state, atom - (unsigned)DW_OP_breg0, step->number);
    else if (atom == DW_OP_bregx || atom == DW_OP_regx)
        push_register(state, step->number, atom == DW_OP_bregx ? step->number2 : 0);
    else if (atom == DW_OP_call_frame_cfa)
        push(state, state->frame->frame_address);
    else if (atom == DW_OP_plus_uconst)
        push(state, pop(state) + step->number);
    else if (atom == DW_OP_deref)
        push(state, load(state, pop(state)));
    else if (atom == DW_OP_drop)
        pop(state);
    else
        push(state, combine(state, atom));
}

bool hs_evaluate_dwarf(const hs_dwarf_frame *frame, const Dwarf_Op *steps, size_t count,
                       uint64_t *result)
{
    evaluation state; /* its stack need not be cleared */
    state.frame = frame;
    state.depth = 0;
    state.failed = false;
    for (size_t i = 0; i < count && steps[i].atom != DW_OP_stack_value; i++)
        perform(&state, &steps[i]);
    *result = pop(&state);
    return !state.failed;
}

bool hs_evaluate_dwarf_location(const hs_dwarf_frame *frame, const Dwarf_Op *steps, size_t count,
                                uint64_t *value)
{
    if (!hs_evaluate_dwarf(frame, steps, count, value))
        return false;
    uint8_t last = steps[count - 1].atom;
    return last == DW_OP_stack_value || last == DW_OP_regx ||
           read_word(frame->memory, *value, value);
}
