/* The length and operands of an x86-64 instruction.
 *
 * Written here because Debian's Capstone does not know AVX-512, which HotSpot's stubs use, and its
 * Zydis cannot be linked statically. The tests compare it with objdump. */
#ifndef HS_ARCH_X86_64_DECODE_X86_64_H
#define HS_ARCH_X86_64_DECODE_X86_64_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HS_LONGEST_INSTRUCTION 15
#define HS_NO_REGISTER (-1)

/* Added to an opcode of the two-byte map, and of any other. */
enum { HS_MAP_0F = 0x100, HS_MAP_OTHER = 0x200 };

typedef struct {
    size_t length;
    unsigned opcode;
    bool is_wide; /* its operands have 64 bits */
    int reg;      /* the ModRM field, or the register in the opcode's low bits */
    int rm;       /* the other operand, if that is a register */
    bool has_memory, is_pc_relative, has_index;
    int base;
    int64_t displacement, immediate;
} hs_instruction;

bool hs_decode(const uint8_t *bytes, size_t size, hs_instruction *instruction);

enum { HS_OPCODE_RETURN = 0xc3 };

static inline bool hs_is_direct_jump(const hs_instruction *instruction)
{
    return instruction->opcode == 0xe9 || instruction->opcode == 0xeb;
}

static inline bool hs_is_conditional_jump(const hs_instruction *instruction)
{
    unsigned family = instruction->opcode & ~15U;
    return family == 0x70 || family == HS_MAP_0F + 0x80;
}

/* A safepoint poll in a loop: test eax, [polling page] */
static inline bool hs_may_be_poll(const hs_instruction *instruction)
{
    return instruction->opcode == 0x85 && instruction->has_memory;
}

#endif
