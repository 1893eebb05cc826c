/* What x86-64 instructions do, as far as the emulator follows them. */
#ifndef HS_ARCH_X86_64_EXECUTE_X86_64_H
#define HS_ARCH_X86_64_EXECUTE_X86_64_H

#include "arch/emulator.h"
#include "arch/x86_64/decode_x86_64.h"

#include <string.h>

/* These four are members of hs_arch. */
bool hs_x86_decode_at(const hs_address_space *memory, hs_address pc, hs_instruction *instruction);
void hs_x86_execute(hs_emulator *emulator, const hs_instruction *instruction);
void hs_x86_execute_return(hs_emulator *emulator);
bool hs_x86_ends_with_call(uint64_t code);

uint64_t hs_x86_pop(hs_emulator *emulator);

static inline hs_x86_instruction hs_x86_details(const hs_instruction *instruction)
{
    hs_x86_instruction details;
    _Static_assert(sizeof details <= sizeof instruction->decoded, "the details must fit");
    memcpy(&details, instruction->decoded, sizeof details);
    return details;
}

#endif
