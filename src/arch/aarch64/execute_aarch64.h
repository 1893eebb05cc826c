/* What A64 instructions do, as far as the emulator follows them. */
#ifndef HS_ARCH_AARCH64_EXECUTE_AARCH64_H
#define HS_ARCH_AARCH64_EXECUTE_AARCH64_H

#include "arch/emulator.h"

/* These two are members of hs_arch. */
void hs_a64_execute(hs_emulator *emulator, const hs_instruction *instruction);
void hs_a64_execute_return(hs_emulator *emulator);

#endif
