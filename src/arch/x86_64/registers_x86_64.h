/* The general registers of x86-64. */
#ifndef HS_ARCH_X86_64_REGISTERS_X86_64_H
#define HS_ARCH_X86_64_REGISTERS_X86_64_H

#include "arch/arch.h"

#include <sys/user.h>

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
    HS_REGISTER_COUNT
};

static inline hs_registers hs_registers_from_kernel(const struct user_regs_struct *k)
{
    return (hs_registers){k->rip,
                          {k->rax, k->rcx, k->rdx, k->rbx, k->rsp, k->rbp, k->rsi, k->rdi, k->r8,
                           k->r9, k->r10, k->r11, k->r12, k->r13, k->r14, k->r15},
                          k->fs_base};
}

/* The first of those that the JDK's debug server sends. */
#define HS_DEBUGGER_REGISTER_COUNT 21

static inline hs_registers hs_registers_from_debugger(const uint64_t *r)
{
    return (hs_registers){r[17],
                          {r[14], r[13], r[12], r[11], r[20], r[10], r[9], r[8], r[7], r[6], r[5],
                           r[4], r[3], r[2], r[1], r[0]},
                          0};
}

#endif
