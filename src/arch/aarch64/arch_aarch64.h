#ifndef HS_ARCH_AARCH64_ARCH_AARCH64_H
#define HS_ARCH_AARCH64_ARCH_AARCH64_H

#include "arch/arch.h"

extern const hs_arch hs_arch_aarch64;

#endif
