/* A thread's registers and stack as they would be some instructions later.
 *
 * Only what bears on the stack pointer, the frame pointer and return addresses is followed. A value
 * of 0 stands for "not known": no address that matters is 0. The target is never written. */
#ifndef HS_ARCH_EMULATOR_H
#define HS_ARCH_EMULATOR_H

#include "arch/arch.h"

#define HS_STORE_LIMIT 48

/* Where control goes after an instruction. */
typedef enum {
    HS_FLOW_NEXT,
    HS_FLOW_JUMP,          /* to `target` */
    HS_FLOW_BRANCH,        /* to `target`, or on */
    HS_FLOW_SLOT_JUMP,     /* to the address that is stored at `target`, as a PLT entry does */
    HS_FLOW_COMPUTED_JUMP, /* to the value of `target_register`, if it has one */
    HS_FLOW_CALL,          /* of `target`, which is 0 if it is computed */
    HS_FLOW_RETURN,
    HS_FLOW_TRAP,
} hs_flow;

struct hs_instruction {
    size_t length;
    hs_flow flow;
    int target_register;
    hs_address target;
    bool starts_frame;   /* it sets the frame pointer from the stack pointer */
    bool accesses_frame; /* it has an operand in memory whose base is the frame pointer */
    uint64_t decoded[6]; /* the processor's own description of it */
};

struct hs_emulator {
    const hs_arch *arch;
    hs_address_space memory;
    hs_registers registers;
    bool has_set_frame_pointer;
    bool has_lost_stores; /* there were more than room, so no load can be trusted */
    size_t store_count;
    struct {
        hs_address address;
        uint64_t value;
    } stores[HS_STORE_LIMIT];
};

uint64_t hs_emulator_load(const hs_emulator *emulator, hs_address address);
void hs_emulator_store(hs_emulator *emulator, hs_address address, uint64_t value);
/* Does nothing for HS_NO_REGISTER. */
void hs_emulator_set(hs_emulator *emulator, int number, uint64_t value);
/* Forgets the registers that a called function may change. */
void hs_emulator_skip_call(hs_emulator *emulator);
/* Takes the registers of the interrupted code from the signal frame at the stack pointer. */
void hs_emulator_return_from_signal(hs_emulator *emulator);

static inline hs_emulator hs_emulator_at(const hs_arch *arch, hs_address_space memory,
                                         const hs_registers *registers)
{
    return (hs_emulator){.arch = arch, .memory = memory, .registers = *registers};
}

static inline hs_address hs_emulator_sp(const hs_emulator *emulator)
{
    return hs_stack_pointer(emulator->arch, &emulator->registers);
}

static inline hs_address hs_emulator_fp(const hs_emulator *emulator)
{
    return hs_frame_pointer(emulator->arch, &emulator->registers);
}

/* A sum that stays unknown if `value` is. */
static inline uint64_t hs_add_if_known(uint64_t value, int64_t step)
{
    return value ? value + (uint64_t)step : 0;
}

#endif
