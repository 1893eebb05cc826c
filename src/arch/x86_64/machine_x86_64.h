/* A sketch of a thread's registers and stack, and what one instruction does to them. Only what
 * bears on the stack pointer, the frame pointer and return addresses is followed. */
#ifndef HS_ARCH_X86_64_MACHINE_X86_64_H
#define HS_ARCH_X86_64_MACHINE_X86_64_H

#include "arch/x86_64/decode_x86_64.h"
#include "hotspot/vm/vm.h"

#define HS_STORE_LIMIT 48

/* A value of 0 stands for "not known": no address that matters is 0. */
typedef struct {
    hs_address pc;
    uint64_t general[HS_REGISTER_COUNT];
    struct {
        hs_address address;
        uint64_t value;
    } stores[HS_STORE_LIMIT]; /* to the stack; the target is never written */
    size_t store_count;
    bool has_set_rbp;
    bool is_lost; /* there were more stores than room */
} hs_machine;

bool hs_decode_at(hs_vm *vm, hs_address pc, hs_instruction *instruction);
uint64_t hs_machine_load(hs_vm *vm, const hs_machine *machine, hs_address address);
void hs_machine_push(hs_machine *machine, uint64_t value);
uint64_t hs_machine_pop(hs_vm *vm, hs_machine *machine);
/* Forgets the registers that a called function may change. */
void hs_machine_skip_call(hs_machine *machine);
/* For an instruction that does not branch. Leaves the pc alone. */
void hs_machine_apply(hs_vm *vm, hs_machine *machine, const hs_instruction *instruction);

#endif
