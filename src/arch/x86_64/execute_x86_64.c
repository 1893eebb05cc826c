#include "arch/x86_64/execute_x86_64.h"

#include "arch/x86_64/registers_x86_64.h"

/* What the `reg` field chooses in group 5, and in the arithmetic with an immediate. */
enum { CALL_RM = 2, JMP_RM = 4, PUSH_RM = 6 };
enum { ADD = 0, AND = 4, SUB = 5, CMP = 7 };

/* The low bits of the opcodes below HS_X86_CMP_FIRST. */
enum { FULL_WIDTH = 1, WRITES_REG = 2, ON_ACCUMULATOR = 4 };

#define SHORTEST_CALL 2 /* call rax */

static bool is_in_group_5(const hs_x86_instruction *x86, int operation)
{
    return x86->opcode == HS_X86_GROUP_5 && (x86->reg & 7) == operation;
}

static inline hs_flow flow_of(const hs_x86_instruction *x86)
{
    unsigned op = x86->opcode, without_condition = op & ~15U;
    if (without_condition == HS_X86_JCC_SHORT || without_condition == HS_X86_JCC)
        return HS_FLOW_BRANCH;
    if (op == HS_X86_JMP || op == HS_X86_JMP_SHORT)
        return HS_FLOW_JUMP;
    if (op == HS_X86_CALL || is_in_group_5(x86, CALL_RM))
        return HS_FLOW_CALL;
    if (is_in_group_5(x86, JMP_RM))
        return x86->is_pc_relative ? HS_FLOW_SLOT_JUMP : HS_FLOW_COMPUTED_JUMP;
    if (op == HS_X86_RET)
        return HS_FLOW_RETURN;
    return op == HS_X86_HLT || op == HS_X86_INT3 || op == HS_X86_UD2 ? HS_FLOW_TRAP : HS_FLOW_NEXT;
}

/* mov rbp, rsp, in either of its encodings. */
static bool starts_frame(const hs_x86_instruction *x86)
{
    return (x86->opcode == HS_X86_MOV_FROM_RM && x86->reg == HS_RBP && x86->rm == HS_RSP) ||
           (x86->opcode == HS_X86_MOV_TO_RM && x86->rm == HS_RBP && x86->reg == HS_RSP);
}

bool hs_x86_decode_at(const hs_address_space *memory, hs_address pc, hs_instruction *instruction)
{
    uint64_t code[2] = {hs_peek(memory, pc, 8), hs_peek(memory, pc + 8, 8)};
    hs_x86_instruction x86;
    /* Zeros are an instruction too, but they are what cannot be read. */
    if (!(code[0] | code[1]) || !hs_x86_decode((const uint8_t *)code, sizeof code, &x86))
        return false;
    instruction->length = x86.length;
    instruction->flow = flow_of(&x86);
    instruction->target_register = x86.rm;
    if (instruction->flow == HS_FLOW_SLOT_JUMP)
        instruction->target = pc + x86.length + (uint64_t)x86.displacement;
    else if (x86.opcode == HS_X86_GROUP_5)
        instruction->target = 0;
    else
        instruction->target = pc + x86.length + (uint64_t)x86.immediate;
    instruction->starts_frame = starts_frame(&x86);
    instruction->accesses_frame = x86.base == HS_RBP;
    memcpy(instruction->decoded, &x86, sizeof x86);
    return true;
}

/* Code cannot be decoded backwards, so each length is tried. */
bool hs_x86_ends_with_call(uint64_t code)
{
    const uint8_t *end = (const uint8_t *)&code + sizeof code;
    for (size_t length = SHORTEST_CALL; length <= sizeof code; length++) {
        hs_x86_instruction x86;
        if (hs_x86_decode(end - length, length, &x86) && x86.length == length &&
            flow_of(&x86) == HS_FLOW_CALL)
            return true;
    }
    return false;
}

static uint64_t get(const hs_emulator *emulator, int number)
{
    return emulator->registers.general[number];
}

static void push(hs_emulator *emulator, uint64_t value)
{
    hs_address *sp = &emulator->registers.general[HS_RSP];
    *sp = hs_add_if_known(*sp, -8);
    hs_emulator_store(emulator, *sp, value);
}

uint64_t hs_x86_pop(hs_emulator *emulator)
{
    hs_address *sp = &emulator->registers.general[HS_RSP];
    uint64_t value = hs_emulator_load(emulator, *sp);
    *sp = hs_add_if_known(*sp, 8);
    return value;
}

void hs_x86_execute_return(hs_emulator *emulator)
{
    emulator->registers.pc = hs_x86_pop(emulator);
}

static hs_address operand_address(const hs_emulator *emulator, const hs_x86_instruction *x86)
{
    return x86->base != HS_NO_REGISTER && !x86->has_index
               ? hs_add_if_known(get(emulator, x86->base), x86->displacement)
               : 0;
}

/* Another base register could have been changed by an instruction that is not followed. */
static hs_address stack_operand(const hs_emulator *emulator, const hs_x86_instruction *x86)
{
    return x86->base == HS_RSP || x86->base == HS_RBP ? operand_address(emulator, x86) : 0;
}

static uint64_t read_rm(const hs_emulator *emulator, const hs_x86_instruction *x86)
{
    return x86->has_memory ? hs_emulator_load(emulator, stack_operand(emulator, x86))
                           : get(emulator, x86->rm);
}

static void write_rm(hs_emulator *emulator, const hs_x86_instruction *x86, uint64_t value)
{
    if (x86->has_memory)
        hs_emulator_store(emulator, stack_operand(emulator, x86), value);
    else
        hs_emulator_set(emulator, x86->rm, value);
}

static uint64_t calculate(int operation, uint64_t value, int64_t immediate)
{
    switch (operation) {
    case ADD:
        return hs_add_if_known(value, immediate);
    case SUB:
        return hs_add_if_known(value, -immediate);
    case AND: /* and rsp, -16 */
        return value & (uint64_t)immediate;
    default:
        return 0;
    }
}

static void execute_arithmetic(hs_emulator *emulator, const hs_x86_instruction *x86)
{
    int operation = x86->reg & 7;
    if (x86->has_memory || operation == CMP)
        return;
    uint64_t value = x86->is_wide ? get(emulator, x86->rm) : 0;
    hs_emulator_set(emulator, x86->rm, calculate(operation, value, x86->immediate));
}

static void execute_move(hs_emulator *emulator, const hs_x86_instruction *x86)
{
    if (x86->opcode == HS_X86_MOV_FROM_RM)
        hs_emulator_set(emulator, x86->reg, x86->is_wide ? read_rm(emulator, x86) : 0);
    else if (x86->opcode == HS_X86_LEA)
        hs_emulator_set(emulator, x86->reg, x86->is_wide ? operand_address(emulator, x86) : 0);
    else if (x86->is_wide || !x86->has_memory)
        write_rm(emulator, x86, x86->is_wide ? get(emulator, x86->reg) : 0);
}

void hs_x86_execute(hs_emulator *emulator, const hs_instruction *instruction)
{
    hs_x86_instruction x86 = hs_x86_details(instruction);
    unsigned op = x86.opcode, without_register = op & ~7U;
    if (without_register == HS_X86_PUSH) {
        push(emulator, get(emulator, x86.reg));
    } else if (without_register == HS_X86_POP) {
        hs_emulator_set(emulator, x86.reg, hs_x86_pop(emulator));
    } else if (op == HS_X86_PUSH_IMM32 || op == HS_X86_PUSH_IMM8 || op == HS_X86_PUSHF ||
               op == HS_X86_CALL) {
        push(emulator, 0);
    } else if (op == HS_X86_POPF) {
        hs_x86_pop(emulator);
    } else if (is_in_group_5(&x86, PUSH_RM)) {
        push(emulator, read_rm(emulator, &x86));
    } else if (op == HS_X86_POP_RM) {
        write_rm(emulator, &x86, hs_x86_pop(emulator));
    } else if (op == HS_X86_LEAVE) {
        hs_emulator_set(emulator, HS_RSP, get(emulator, HS_RBP));
        hs_emulator_set(emulator, HS_RBP, hs_x86_pop(emulator));
    } else if (op == HS_X86_MOV_TO_RM || op == HS_X86_MOV_FROM_RM || op == HS_X86_LEA) {
        execute_move(emulator, &x86);
    } else if (op == HS_X86_ARITHMETIC_IMM32 || op == HS_X86_ARITHMETIC_IMM8) {
        execute_arithmetic(emulator, &x86);
    } else if (without_register == HS_X86_MOV_IMM) {
        hs_emulator_set(emulator, x86.reg, 0);
    } else if (op < HS_X86_CMP_FIRST && op & FULL_WIDTH && !(op & ON_ACCUMULATOR)) {
        hs_emulator_set(emulator, op & WRITES_REG ? x86.reg : x86.rm, 0);
    }
}
