#ifndef HS_ARCH_X86_64_ARCH_X86_64_H
#define HS_ARCH_X86_64_ARCH_X86_64_H

#include "arch/arch.h"

extern const hs_arch hs_arch_x86_64;

#endif
