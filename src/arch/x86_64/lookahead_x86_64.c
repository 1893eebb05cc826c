#include "arch/x86_64/lookahead_x86_64.h"

#include <stddef.h>
#include <sys/ucontext.h>

#define STEP_LIMIT 30000 /* the stubs for ciphers are unrolled */
#define PATH_LIMIT 24
#define VISIT_SLOTS 2048

typedef struct {
    hs_reader *reader;
    const hs_blob *blob;
    bool is_interpreter;
    int steps_left;
    /* Paths not taken yet. Those that pass a call wait longest: it might never return. */
    hs_machine branches[PATH_LIMIT], after_calls[PATH_LIMIT];
    size_t branch_count, after_call_count;
    hs_address visited[VISIT_SLOTS];
    /* The first jump out, for when nothing better is reached. */
    hs_landmark jump;
    hs_machine at_jump;
} search;

typedef enum { GO_ON, DEAD_END, ARRIVED } progress;

static bool is_call(const hs_instruction *instruction)
{
    return instruction->opcode == 0xe8 ||
           (instruction->opcode == 0xff && (instruction->reg & 7) == 2);
}

bool hs_follows_call(hs_vm *vm, hs_address pc)
{
    for (size_t length = 2; length <= 8; length++) {
        hs_instruction instruction;
        if (hs_decode_at(vm, pc - length, &instruction) && instruction.length == length &&
            is_call(&instruction))
            return true;
    }
    return false;
}

static bool visit(search *state, hs_address pc)
{
    hs_address *slot = &state->visited[pc * UINT64_C(0x9e3779b97f4a7c15) >> 40 & (VISIT_SLOTS - 1)];
    bool is_new = *slot != pc;
    *slot = pc;
    return is_new;
}

static progress note_jump(search *state, const hs_machine *machine, hs_landmark kind)
{
    if (state->jump == HS_REACHED_NOTHING) {
        state->jump = kind;
        state->at_jump = *machine;
    }
    return DEAD_END;
}

static bool is_inside(const search *state, hs_address pc)
{
    if (state->is_interpreter)
        return hs_is_in_interpreter(state->reader, pc);
    if (!state->blob)
        return !hs_is_in_code_cache(state->reader, pc);
    return pc >= state->blob->code && pc < state->blob->end;
}

static progress jump(search *state, hs_machine *machine, hs_address target)
{
    machine->pc = target;
    if (!is_inside(state, target))
        return note_jump(state, machine, HS_REACHED_JUMP_OUT);
    return visit(state, target) ? GO_ON : DEAD_END;
}

static bool is_safepoint(const search *state, hs_address pc)
{
    return state->blob && state->blob->method && hs_has_oop_map(state->reader, state->blob, pc);
}

bool hs_is_signal_return(hs_vm *vm, hs_address pc)
{
    /* mov rax, SYS_rt_sigreturn; syscall */
    return hs_word(vm, hs_vm_read(vm, pc, 2) == 0x050f ? pc - 7 : pc) ==
           UINT64_C(0x0f0000000fc0c748);
}

static void return_from_signal(hs_vm *vm, hs_machine *machine)
{
    static const int slots[HS_REGISTER_COUNT] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    hs_address saved = machine->general[HS_RSP] + offsetof(ucontext_t, uc_mcontext.gregs);
    *machine = (hs_machine){.pc = hs_word(vm, saved + 8 * REG_RIP)};
    for (size_t i = 0; i < HS_REGISTER_COUNT; i++)
        machine->general[i] = hs_word(vm, saved + 8 * (uint64_t)slots[i]);
}

static hs_landmark interpreter_landmark(const hs_machine *machine,
                                        const hs_instruction *instruction)
{
    int to = instruction->opcode == 0x8b ? instruction->reg : instruction->rm;
    int from = instruction->opcode == 0x8b ? instruction->rm : instruction->reg;
    if ((instruction->opcode == 0x8b || instruction->opcode == 0x89) && to == HS_RBP &&
        from == HS_RSP)
        return HS_REACHED_NEW_FRAME;
    return instruction->base == HS_RBP && !machine->has_set_rbp ? HS_REACHED_FRAME_ACCESS
                                                                : HS_REACHED_NOTHING;
}

static progress branch(search *state, hs_machine *machine, const hs_instruction *instruction)
{
    hs_vm *vm = state->reader->vm;
    unsigned op = instruction->opcode;
    hs_address next = machine->pc, target = next + (uint64_t)instruction->immediate;
    if (hs_is_direct_jump(instruction))
        return jump(state, machine, target);
    if (op == 0xff && instruction->is_pc_relative && !state->blob) /* a PLT entry */
        return jump(state, machine, hs_word(vm, next + (uint64_t)instruction->displacement));
    if (op == 0xff) {
        machine->pc = instruction->has_memory ? 0 : machine->general[instruction->rm];
        return note_jump(state, machine, HS_REACHED_COMPUTED_JUMP);
    }
    if (state->branch_count < PATH_LIMIT && is_inside(state, target) && visit(state, target)) {
        state->branches[state->branch_count] = *machine;
        state->branches[state->branch_count++].pc = target;
    }
    return GO_ON;
}

static progress call(search *state, hs_machine *machine, const hs_instruction *instruction)
{
    if (instruction->opcode == 0xe8 && instruction->immediate == 0) { /* only pushes the pc */
        hs_machine_push(machine, 0);
        return GO_ON;
    }
    hs_machine_skip_call(machine);
    if (state->after_call_count < PATH_LIMIT && visit(state, machine->pc))
        state->after_calls[state->after_call_count++] = *machine;
    return DEAD_END;
}

static progress advance(search *state, hs_machine *machine, hs_landmark *reached)
{
    hs_vm *vm = state->reader->vm;
    hs_instruction instruction;
    if (!state->blob && hs_is_signal_return(vm, machine->pc)) {
        return_from_signal(vm, machine);
        *reached = HS_REACHED_SIGNAL_RETURN;
        return ARRIVED;
    }
    if (!machine->general[HS_RSP] && !machine->general[HS_RBP])
        return DEAD_END;
    if (!hs_decode_at(vm, machine->pc, &instruction))
        return DEAD_END;
    unsigned op = instruction.opcode;
    bool is_poll = hs_may_be_poll(&instruction) && is_safepoint(state, machine->pc);
    machine->pc += instruction.length;
    if (state->is_interpreter && (*reached = interpreter_landmark(machine, &instruction)))
        return ARRIVED;
    if (is_poll || (is_call(&instruction) && is_safepoint(state, machine->pc))) {
        *reached = HS_REACHED_SAFEPOINT;
        return machine->general[HS_RSP] ? ARRIVED : DEAD_END;
    }
    if (op == HS_OPCODE_RETURN) {
        *reached = HS_REACHED_RETURN;
        machine->pc = hs_machine_pop(vm, machine);
        return machine->pc ? ARRIVED : DEAD_END;
    }
    if (is_call(&instruction))
        return call(state, machine, &instruction);
    if (hs_is_conditional_jump(&instruction) || hs_is_direct_jump(&instruction) ||
        (op == 0xff && (instruction.reg & 7) == 4))
        return branch(state, machine, &instruction);
    if (op == 0xf4 || op == 0xcc || op == HS_MAP_0F + 0x0b) /* hlt, int3, ud2 */
        return DEAD_END;
    hs_machine_apply(vm, machine, &instruction);
    return GO_ON;
}

hs_landmark hs_look_ahead(hs_reader *reader, const hs_blob *blob, hs_machine *machine)
{
    search state = {.reader = reader,
                    .blob = blob,
                    .steps_left = STEP_LIMIT,
                    .is_interpreter = hs_is_in_interpreter(reader, machine->pc)};
    hs_machine path = *machine;
    path.has_set_rbp = false;
    while (state.steps_left-- > 0) {
        hs_landmark reached = HS_REACHED_NOTHING;
        progress made = advance(&state, &path, &reached);
        if (made == ARRIVED) {
            *machine = path;
            return reached;
        }
        if (made == GO_ON)
            continue;
        /* The interpreter's jumps are its way of returning; elsewhere they are the last resort. */
        if ((state.is_interpreter && state.jump) ||
            state.branch_count + state.after_call_count == 0)
            break;
        path = state.branch_count ? state.branches[--state.branch_count]
                                  : state.after_calls[--state.after_call_count];
    }
    if (state.jump)
        *machine = state.at_jump;
    return state.jump;
}

bool hs_is_newborn(hs_vm *vm, const hs_machine *machine)
{
    /* syscall; test rax, rax */
    return machine->general[HS_RAX] == 0 &&
           hs_vm_read(vm, machine->pc - 2, 5) == UINT64_C(0xc08548050f);
}
