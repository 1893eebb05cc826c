/* The general registers of x86-64. */
#ifndef HS_ARCH_X86_64_REGISTERS_X86_64_H
#define HS_ARCH_X86_64_REGISTERS_X86_64_H

/* Numbered as instructions number them. */
enum {
    HS_RAX,
    HS_RCX,
    HS_RDX,
    HS_RBX,
    HS_RSP,
    HS_RBP,
    HS_RSI,
    HS_RDI,
    HS_R8,
    HS_R9,
    HS_R10,
    HS_R11,
    HS_R12,
    HS_R13,
    HS_R14,
    HS_R15,
    HS_X86_REGISTER_COUNT
};

#endif
