/* A64 instructions: their fields, and where control goes after each. The names of fields and of
 * groups are those of the Arm Architecture Reference Manual, "A64 Instruction Set Encoding". */
#ifndef HS_ARCH_AARCH64_DECODE_AARCH64_H
#define HS_ARCH_AARCH64_DECODE_AARCH64_H

#include "arch/emulator.h"

#define HS_A64_LENGTH UINT64_C(4)

/* The instructions whose bits under `mask` are `bits`. */
typedef struct {
    uint32_t mask, bits;
} hs_a64_form;

static inline bool hs_a64_is(uint32_t word, hs_a64_form form)
{
    return (word & form.mask) == form.bits;
}

/* Bits `high` down to `low`, both included. */
static inline uint32_t hs_a64_field(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & ((UINT32_C(2) << (high - low)) - 1);
}

static inline int64_t hs_a64_signed_field(uint32_t word, unsigned high, unsigned low)
{
    int64_t sign = INT64_C(1) << (high - low);
    return (hs_a64_field(word, high, low) ^ sign) - sign;
}

static inline bool hs_a64_bit(uint32_t word, unsigned number)
{
    return word >> number & 1;
}

/* The destination; in a load or a store it is called Rt. */
static inline int hs_a64_rd(uint32_t word)
{
    return (int)hs_a64_field(word, 4, 0);
}

/* The first operand, or the base of an address. */
static inline int hs_a64_rn(uint32_t word)
{
    return (int)hs_a64_field(word, 9, 5);
}

/* The second register of a pair. */
static inline int hs_a64_rt2(uint32_t word)
{
    return (int)hs_a64_field(word, 14, 10);
}

/* The second operand; in an atomic access it is called Rs. */
static inline int hs_a64_rm(uint32_t word)
{
    return (int)hs_a64_field(word, 20, 16);
}

static inline uint32_t hs_a64_fetch(const hs_address_space *memory, hs_address pc)
{
    return (uint32_t)hs_peek(memory, pc, HS_A64_LENGTH);
}

static inline uint32_t hs_a64_word(const hs_instruction *instruction)
{
    return (uint32_t)instruction->decoded[0];
}

/* The address in an instruction at `pc` that counts words in its field imm19, as ldr and b.eq do.
 */
static inline hs_address hs_a64_imm19_target(uint32_t word, hs_address pc)
{
    return pc + HS_A64_LENGTH * (uint64_t)hs_a64_signed_field(word, 23, 5);
}

bool hs_a64_is_load_or_store(uint32_t word);
/* Whether it is: add x29, sp, #offset */
bool hs_a64_sets_frame_pointer(uint32_t word);
/* The address that an adrp at `pc` and an add after it put into register `number`, or 0. */
hs_address hs_a64_far_address(const hs_address_space *memory, hs_address pc, int number);

/* These two are members of hs_arch. */
bool hs_a64_decode_at(const hs_address_space *memory, hs_address pc, hs_instruction *instruction);
bool hs_a64_ends_with_call(uint64_t code);

#endif
