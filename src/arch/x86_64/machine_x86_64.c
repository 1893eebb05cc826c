#include "arch/x86_64/machine_x86_64.h"

bool hs_decode_at(hs_vm *vm, hs_address pc, hs_instruction *instruction)
{
    uint64_t bytes[2] = {hs_word(vm, pc), hs_word(vm, pc + 8)};
    return (bytes[0] | bytes[1]) && hs_decode((const uint8_t *)bytes, sizeof bytes, instruction);
}

uint64_t hs_machine_load(hs_vm *vm, const hs_machine *machine, hs_address address)
{
    for (size_t i = 0; i < machine->store_count; i++)
        if (machine->stores[i].address == address)
            return machine->stores[i].value;
    return address && !machine->is_lost ? hs_word(vm, address) : 0;
}

static void store(hs_machine *machine, hs_address address, uint64_t value)
{
    size_t i = 0;
    while (i < machine->store_count && machine->stores[i].address != address)
        i++;
    machine->is_lost |= i == HS_STORE_LIMIT;
    if (!address || i == HS_STORE_LIMIT)
        return;
    machine->stores[i].address = address;
    machine->stores[i].value = value;
    machine->store_count += i == machine->store_count;
}

static uint64_t plus(uint64_t value, int64_t step)
{
    return value ? value + (uint64_t)step : 0;
}

void hs_machine_push(hs_machine *machine, uint64_t value)
{
    uint64_t *sp = &machine->general[HS_RSP];
    store(machine, *sp = plus(*sp, -8), value);
}

uint64_t hs_machine_pop(hs_vm *vm, hs_machine *machine)
{
    uint64_t *sp = &machine->general[HS_RSP], value = hs_machine_load(vm, machine, *sp);
    *sp = plus(*sp, 8);
    return value;
}

void hs_machine_skip_call(hs_machine *machine)
{
    static const int changed[] = {HS_RAX, HS_RCX, HS_RDX, HS_RSI, HS_RDI,
                                  HS_R8,  HS_R9,  HS_R10, HS_R11};
    for (size_t i = 0; i < HS_COUNT(changed); i++)
        machine->general[changed[i]] = 0;
}

static void set(hs_machine *machine, int number, uint64_t value)
{
    if (number == HS_NO_REGISTER)
        return;
    machine->general[number] = value;
    machine->has_set_rbp |= number == HS_RBP;
}

/* Another base register could have been changed by an instruction that is not followed. */
static hs_address stack_operand(const hs_machine *machine, const hs_instruction *instruction)
{
    int base = instruction->base;
    return (base == HS_RSP || base == HS_RBP) && !instruction->has_index
               ? plus(machine->general[base], instruction->displacement)
               : 0;
}

static uint64_t read_operand(hs_vm *vm, const hs_machine *machine,
                             const hs_instruction *instruction)
{
    return instruction->has_memory
               ? hs_machine_load(vm, machine, stack_operand(machine, instruction))
               : machine->general[instruction->rm];
}

static void write_operand(hs_machine *machine, const hs_instruction *instruction, uint64_t value)
{
    if (instruction->has_memory)
        store(machine, stack_operand(machine, instruction), value);
    else
        set(machine, instruction->rm, value);
}

static void apply_immediate(hs_machine *machine, const hs_instruction *instruction)
{
    enum { ADD = 0, AND = 4, SUB = 5, CMP = 7 };
    int operation = instruction->reg & 7;
    if (instruction->has_memory || operation == CMP)
        return;
    uint64_t value = instruction->is_wide ? machine->general[instruction->rm] : 0;
    set(machine, instruction->rm,
        operation == ADD   ? plus(value, instruction->immediate)
        : operation == SUB ? plus(value, -instruction->immediate)
        : operation == AND ? value & (uint64_t)instruction->immediate
                           : 0);
}

static void apply_move(hs_vm *vm, hs_machine *machine, const hs_instruction *instruction)
{
    int reg = instruction->reg, base = instruction->base;
    bool is_wide = instruction->is_wide;
    if (instruction->opcode == 0x8b)
        set(machine, reg, is_wide ? read_operand(vm, machine, instruction) : 0);
    else if (instruction->opcode == 0x8d) /* lea */
        set(machine, reg,
            is_wide && base != HS_NO_REGISTER && !instruction->has_index
                ? plus(machine->general[base], instruction->displacement)
                : 0);
    else if (is_wide || !instruction->has_memory)
        write_operand(machine, instruction, is_wide ? machine->general[reg] : 0);
}

void hs_machine_apply(hs_vm *vm, hs_machine *machine, const hs_instruction *instruction)
{
    unsigned op = instruction->opcode;
    int reg = instruction->reg;
    if ((op & ~7U) == 0x50) {
        hs_machine_push(machine, machine->general[reg]);
    } else if ((op & ~7U) == 0x58) {
        set(machine, reg, hs_machine_pop(vm, machine));
    } else if (op == 0x68 || op == 0x6a || op == 0x9c) { /* push a constant, or the flags */
        hs_machine_push(machine, 0);
    } else if (op == 0x9d) {
        hs_machine_pop(vm, machine);
    } else if (op == 0xff && (reg & 7) == 6) {
        hs_machine_push(machine, read_operand(vm, machine, instruction));
    } else if (op == 0x8f) {
        write_operand(machine, instruction, hs_machine_pop(vm, machine));
    } else if (op == 0xc9) { /* leave */
        machine->general[HS_RSP] = machine->general[HS_RBP];
        set(machine, HS_RBP, hs_machine_pop(vm, machine));
    } else if (op == 0x89 || op == 0x8b || op == 0x8d) {
        apply_move(vm, machine, instruction);
    } else if (op == 0x81 || op == 0x83) {
        apply_immediate(machine, instruction);
    } else if ((op & ~7U) == 0xb8) {
        set(machine, reg, 0);
    } else if (op < 0x38 && (op & 5) == 1) { /* arithmetic between registers, short of cmp */
        set(machine, op & 2 ? reg : instruction->rm, 0);
    }
}
