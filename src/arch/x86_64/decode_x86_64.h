/* The length and operands of an x86-64 instruction.
 *
 * Written here because Debian's Capstone does not know AVX-512, which HotSpot's stubs use, and its
 * Zydis cannot be linked statically. The tests compare it with objdump. */
#ifndef HS_ARCH_X86_64_DECODE_X86_64_H
#define HS_ARCH_X86_64_DECODE_X86_64_H

#include "arch/arch.h"

#define HS_X86_LENGTH_LIMIT 15

/* Added to an opcode of the two-byte map, and of any other. */
enum { HS_X86_MAP_0F = 0x100, HS_X86_MAP_OTHER = 0x200 };

/* The opcodes that matter here. r/m is an operand in a register or in memory. */
enum {
    HS_X86_CMP_FIRST = 0x38,        /* below it lie add, or, adc, sbb, and, sub and xor */
    HS_X86_PUSH = 0x50,             /* + the register */
    HS_X86_POP = 0x58,              /* + the register */
    HS_X86_PUSH_IMM32 = 0x68,       /* push imm32 */
    HS_X86_PUSH_IMM8 = 0x6a,        /* push imm8 */
    HS_X86_JCC_SHORT = 0x70,        /* + the condition */
    HS_X86_ARITHMETIC_IMM32 = 0x81, /* add r/m, imm32 and its like: `reg` tells which */
    HS_X86_ARITHMETIC_IMM8 = 0x83,  /* the same with imm8 */
    HS_X86_TEST = 0x85,             /* test r/m, reg */
    HS_X86_MOV_TO_RM = 0x89,        /* mov r/m, reg */
    HS_X86_MOV_FROM_RM = 0x8b,      /* mov reg, r/m */
    HS_X86_LEA = 0x8d,
    HS_X86_POP_RM = 0x8f,
    HS_X86_PUSHF = 0x9c,
    HS_X86_POPF = 0x9d,
    HS_X86_MOV_IMM = 0xb8, /* + the register */
    HS_X86_RET = 0xc3,
    HS_X86_LEAVE = 0xc9,
    HS_X86_INT3 = 0xcc,
    HS_X86_CALL = 0xe8,
    HS_X86_JMP = 0xe9,
    HS_X86_JMP_SHORT = 0xeb,
    HS_X86_HLT = 0xf4,
    HS_X86_GROUP_5 = 0xff, /* call, jmp or push r/m: `reg` tells which */
    HS_X86_UD2 = HS_X86_MAP_0F + 0x0b,
    HS_X86_JCC = HS_X86_MAP_0F + 0x80, /* + the condition */
};

typedef struct {
    size_t length;
    int64_t displacement, immediate;
    unsigned opcode;
    int reg;      /* the ModRM field, or the register in the opcode's low bits */
    int rm;       /* the other operand, if that is a register */
    int base;     /* of the operand in memory */
    bool is_wide; /* its operands have 64 bits */
    bool has_memory, is_pc_relative, has_index;
} hs_x86_instruction;

bool hs_x86_decode(const uint8_t *bytes, size_t size, hs_x86_instruction *instruction);

#endif
