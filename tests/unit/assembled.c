#include "assembled.h"

#include "arch/arch_list.h"
#include "unit.h"

#include <string.h>

static uint8_t code[CODE_SIZE];
size_t code_size;
static const hs_arch *arch;
hs_address safepoint;
hs_emulator emulator;

static uint64_t read_memory(void *context, hs_address address, size_t size)
{
    (void)context;
    uint64_t value = 0;
    if (address - STACK < STACK_SIZE)
        return address + MARK;
    for (size_t i = 0; i < size; i++)
        if (address + i - CODE < CODE_SIZE)
            value |= (uint64_t)code[address + i - CODE] << 8 * i;
    return value;
}

static bool contains(void *context, hs_address pc)
{
    (void)context;
    return pc - CODE < code_size;
}

static bool is_safepoint(void *context, hs_address pc, const hs_instruction *instruction)
{
    (void)context, (void)instruction;
    return pc == safepoint;
}

void stop_at(size_t offset)
{
    hs_registers registers = hs_frame_registers(arch, CODE + offset, SP, FP);
    emulator = hs_emulator_at(
        arch, (hs_address_space){.read = read_memory, .signature_bits = arch->signature_bits},
        &registers);
}

void assemble(const char *processor, const void *bytes, size_t size)
{
    arch = hs_arch_named(processor);
    memset(code, 0, sizeof code);
    memcpy(code, bytes, size);
    code_size = size;
    safepoint = 0;
    stop_at(0);
}

hs_landmark look_ahead(hs_region_kind kind)
{
    return hs_look_ahead(&(hs_code_region){kind, contains, is_safepoint, NULL}, &emulator);
}

void assert_reaches_nothing(hs_region_kind kind)
{
    hs_registers before = emulator.registers;
    assert_int_equal(look_ahead(kind), HS_REACHED_NOTHING);
    assert_memory_equal(&emulator.registers, &before, sizeof before);
}
