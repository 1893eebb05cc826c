/* The general registers of aarch64. */
#ifndef HS_ARCH_AARCH64_REGISTERS_AARCH64_H
#define HS_ARCH_AARCH64_REGISTERS_AARCH64_H

/* x0 to x30 have their own numbers. In an instruction, 31 means either sp or the zero register. */
enum {
    HS_A64_FP = 29,
    HS_A64_LR = 30,
    HS_A64_SP = 31,
    HS_A64_ZR = 31,
    HS_A64_REGISTER_COUNT = 32,
};

#endif
