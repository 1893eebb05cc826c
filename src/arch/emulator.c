#include "arch/emulator.h"

uint64_t hs_emulator_load(const hs_emulator *emulator, hs_address address)
{
    for (size_t i = 0; i < emulator->store_count; i++)
        if (emulator->stores[i].address == address)
            return emulator->stores[i].value;
    return address && !emulator->has_lost_stores ? hs_peek(&emulator->memory, address, 8) : 0;
}

void hs_emulator_store(hs_emulator *emulator, hs_address address, uint64_t value)
{
    size_t i = 0;
    while (i < emulator->store_count && emulator->stores[i].address != address)
        i++;
    emulator->has_lost_stores |= i == HS_STORE_LIMIT;
    if (!address || i == HS_STORE_LIMIT)
        return;
    emulator->stores[i].address = address;
    emulator->stores[i].value = value;
    emulator->store_count += i == emulator->store_count;
}

void hs_emulator_set(hs_emulator *emulator, int number, uint64_t value)
{
    if (number == HS_NO_REGISTER)
        return;
    emulator->registers.general[number] = value;
    emulator->has_set_frame_pointer |= number == emulator->arch->frame_pointer;
}

void hs_emulator_skip_call(hs_emulator *emulator)
{
    const hs_arch *arch = emulator->arch;
    for (int number = 0; number < arch->register_count; number++)
        if (number != arch->stack_pointer && !hs_is_callee_saved(arch, number))
            emulator->registers.general[number] = 0;
}

void hs_emulator_return_from_signal(hs_emulator *emulator)
{
    const hs_arch *arch = emulator->arch;
    hs_address saved = hs_emulator_sp(emulator) + arch->signal_frame.registers;
    uint64_t words[HS_REGISTER_BLOCK_LIMIT];
    for (size_t i = 0; i < arch->signal_frame.order.word_count; i++)
        words[i] = hs_peek(&emulator->memory, saved + 8 * i, 8);
    hs_registers interrupted = hs_unpack_registers(arch, &arch->signal_frame.order, words);
    interrupted.thread_pointer = emulator->registers.thread_pointer;
    *emulator = hs_emulator_at(arch, emulator->memory, &interrupted);
}
