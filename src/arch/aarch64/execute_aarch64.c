/* Moves, sums, alignment and the stack's loads and stores are followed. Any other instruction makes
 * the general register that it writes unknown. Signing a return address changes nothing here,
 * because the signature is removed where the address is used. */
#include "arch/aarch64/execute_aarch64.h"

#include "arch/aarch64/decode_aarch64.h"
#include "arch/aarch64/registers_aarch64.h"
#include "base/error.h"

enum { IS_WIDE = 31, SUBTRACTS = 30, SETS_FLAGS = 29, IS_VECTOR = 26, LOADS = 22 }; /* bits */
enum { AND = 0, ORR = 1, ANDS = 3 };                                                /* opc */
enum { MOVN = 0, MOVZ = 2, MOVK = 3 };                                              /* opc */
enum { POST_INDEX = 1, PRE_INDEX = 3 };
enum { UXTX = 3 };

static uint64_t get_or_sp(const hs_emulator *emulator, int number)
{
    return emulator->registers.general[number];
}

static uint64_t get(const hs_emulator *emulator, int number)
{
    return number == HS_A64_ZR ? 0 : get_or_sp(emulator, number);
}

static void set(hs_emulator *emulator, int number, uint64_t value)
{
    hs_emulator_set(emulator, number == HS_A64_ZR ? HS_NO_REGISTER : number, value);
}

/* A result of 32 bits is no address. */
static void set_result(hs_emulator *emulator, uint32_t word, bool may_be_sp, uint64_t value)
{
    if (may_be_sp || hs_a64_rd(word) != HS_A64_ZR)
        hs_emulator_set(emulator, hs_a64_rd(word), hs_a64_bit(word, IS_WIDE) ? value : 0);
}

static void forget_result(hs_emulator *emulator, uint32_t word)
{
    set(emulator, hs_a64_rd(word), 0);
}

static void change_nothing(hs_emulator *emulator, uint32_t word)
{
    (void)emulator, (void)word;
}

static uint64_t add_or_subtract(uint32_t word, uint64_t value, uint64_t step)
{
    return hs_add_if_known(value, (int64_t)(hs_a64_bit(word, SUBTRACTS) ? 0 - step : step));
}

static void add_immediate(hs_emulator *emulator, uint32_t word)
{
    uint64_t step = (uint64_t)hs_a64_field(word, 21, 10) << (hs_a64_bit(word, 22) ? 12 : 0);
    set_result(emulator, word, !hs_a64_bit(word, SETS_FLAGS),
               add_or_subtract(word, get_or_sp(emulator, hs_a64_rn(word)), step));
}

/* A frame that is too large for an immediate: mov x8, #size; sub sp, sp, x8 */
static void add_extended_register(hs_emulator *emulator, uint32_t word)
{
    uint64_t step = get(emulator, hs_a64_rm(word)) << hs_a64_field(word, 12, 10);
    bool is_known = step && hs_a64_field(word, 15, 13) == UXTX;
    set_result(emulator, word, !hs_a64_bit(word, SETS_FLAGS),
               is_known ? add_or_subtract(word, get_or_sp(emulator, hs_a64_rn(word)), step) : 0);
}

/* DecodeBitMasks, for one run of ones in 64 bits, such as -16. Patterns that repeat give 0. */
static uint64_t bit_mask(uint32_t word)
{
    uint64_t ones = (UINT64_C(2) << hs_a64_field(word, 15, 10)) - 1;
    unsigned rotation = hs_a64_field(word, 21, 16);
    return hs_a64_bit(word, 22) ? ones >> rotation | ones << (64 - rotation) % 64 : 0;
}

static void logical_immediate(hs_emulator *emulator, uint32_t word)
{
    unsigned operation = hs_a64_field(word, 30, 29);
    uint64_t value = operation == AND ? get(emulator, hs_a64_rn(word)) & bit_mask(word) : 0;
    if (operation == ORR && hs_a64_rn(word) == HS_A64_ZR)
        value = bit_mask(word);
    set_result(emulator, word, operation != ANDS, value);
}

static void move_wide(hs_emulator *emulator, uint32_t word)
{
    unsigned operation = hs_a64_field(word, 30, 29), shift = 16 * hs_a64_field(word, 22, 21);
    uint64_t part = (uint64_t)hs_a64_field(word, 20, 5) << shift;
    uint64_t before = get(emulator, hs_a64_rd(word)), value = operation == MOVN ? ~part : part;
    if (operation == MOVK)
        value = before ? (before & ~(UINT64_C(0xffff) << shift)) | part : 0;
    set_result(emulator, word, false, value);
}

static void move_register(hs_emulator *emulator, uint32_t word)
{
    set_result(emulator, word, false, get(emulator, hs_a64_rm(word)));
}

/* Gives the address, and moves the base if the mode says so. Only the stack is followed: to read
 * the heap would fetch pages that no dump needs. */
static hs_address stack_operand(hs_emulator *emulator, uint32_t word, unsigned mode, int64_t offset)
{
    int number = hs_a64_rn(word);
    uint64_t base = get_or_sp(emulator, number), moved = hs_add_if_known(base, offset);
    if (mode == PRE_INDEX || mode == POST_INDEX)
        hs_emulator_set(emulator, number, moved);
    if (number != HS_A64_SP && number != HS_A64_FP)
        return 0;
    return mode == POST_INDEX ? base : moved;
}

static void transfer(hs_emulator *emulator, bool loads, int number, hs_address address)
{
    if (loads)
        set(emulator, number, hs_emulator_load(emulator, address));
    else if (address)
        hs_emulator_store(emulator, address, get(emulator, number));
}

static void access_pair(hs_emulator *emulator, uint32_t word)
{
    bool is_vector = hs_a64_bit(word, IS_VECTOR), is_wide = hs_a64_bit(word, IS_WIDE);
    int64_t size = is_vector ? 4 << hs_a64_field(word, 31, 30) : 4 << is_wide;
    hs_address address = stack_operand(emulator, word, hs_a64_field(word, 24, 23),
                                       size * hs_a64_signed_field(word, 21, 15));
    if (is_vector)
        return;
    address = is_wide ? address : 0;
    transfer(emulator, hs_a64_bit(word, LOADS), hs_a64_rd(word), address);
    transfer(emulator, hs_a64_bit(word, LOADS), hs_a64_rt2(word), hs_add_if_known(address, 8));
}

static void access_one(hs_emulator *emulator, uint32_t word, hs_address address)
{
    bool is_wide = hs_a64_field(word, 31, 30) == 3, is_prefetch = is_wide && hs_a64_bit(word, 23);
    if (!hs_a64_bit(word, IS_VECTOR) && !is_prefetch)
        transfer(emulator, hs_a64_field(word, 23, 22), hs_a64_rd(word), is_wide ? address : 0);
}

/* The offset is scaled by the size. It is of use only where that is 8. */
static void access_at_unsigned_offset(hs_emulator *emulator, uint32_t word)
{
    access_one(emulator, word,
               stack_operand(emulator, word, 0, 8 * (int64_t)hs_a64_field(word, 21, 10)));
}

static void access_at_signed_offset(hs_emulator *emulator, uint32_t word)
{
    access_one(emulator, word,
               stack_operand(emulator, word, hs_a64_field(word, 11, 10),
                             hs_a64_signed_field(word, 20, 12)));
}

static void access_at_register_offset(hs_emulator *emulator, uint32_t word)
{
    access_one(emulator, word, 0);
}

/* HotSpot saves vector registers so: st1 {v0.2d-v3.2d}, [sp], x8 and ld1 {...}, [sp], #64 */
static void access_structures_and_move(hs_emulator *emulator, uint32_t word)
{
    static const uint8_t register_counts[16] = {
        [0] = 4, [2] = 4, [4] = 3, [6] = 3, [7] = 1, [8] = 2, [10] = 2};
    bool is_one_lane = hs_a64_bit(word, 24);
    int64_t step = (int64_t)get(emulator, hs_a64_rm(word));
    if (hs_a64_rm(word) == HS_A64_ZR && !is_one_lane)
        step = (int64_t)register_counts[hs_a64_field(word, 15, 12)] * (8 << hs_a64_bit(word, 30));
    int base = hs_a64_rn(word);
    hs_emulator_set(emulator, base, step ? hs_add_if_known(get_or_sp(emulator, base), step) : 0);
}

/* ldxr, stxr, ldar, stlr, cas and their kin. A register that one of them lacks is 31. */
static void access_exclusively(hs_emulator *emulator, uint32_t word)
{
    bool is_cas = hs_a64_bit(word, 21) && (hs_a64_bit(word, 23) || !hs_a64_bit(word, IS_WIDE));
    set(emulator, hs_a64_rm(word), 0);
    if (hs_a64_bit(word, LOADS) && !is_cas) {
        forget_result(emulator, word);
        set(emulator, hs_a64_rt2(word), 0);
    }
}

static void forget_result_or_sp(hs_emulator *emulator, uint32_t word)
{
    set_result(emulator, word, true, 0);
}

/* The first row that matches counts. */
static const struct {
    hs_a64_form form;
    void (*execute)(hs_emulator *emulator, uint32_t word);
} effects[] = {
    {{0x1f800000, 0x11000000}, add_immediate},
    {{0x1f800000, 0x12000000}, logical_immediate},
    {{0x1f800000, 0x12800000}, move_wide},
    {{0x1c000000, 0x10000000}, forget_result}, /* other data processing with an immediate */
    {{0xffe0ffe0, 0xaa0003e0}, move_register},
    {{0x1fe00000, 0x0b200000}, add_extended_register},
    {{0x1fe00000, 0x1a400000}, change_nothing}, /* ccmp and ccmn have flags in place of Rd */
    {{0xffff0000, 0xdac10000}, change_nothing}, /* pacia, autia, xpaci and their kin */
    {{0x0e000000, 0x0a000000}, forget_result},  /* other data processing with registers */
    {{0x3a000000, 0x28000000}, access_pair},
    {{0x3b000000, 0x39000000}, access_at_unsigned_offset},
    {{0x3b200000, 0x38000000}, access_at_signed_offset},
    {{0x3b200c00, 0x38200800}, access_at_register_offset},
    {{0x3f200000, 0x38200000}, forget_result},  /* ldadd, swp and other atomics */
    {{0xff000000, 0xd8000000}, change_nothing}, /* prfm of a literal */
    {{0x3f000000, 0x18000000}, forget_result},  /* ldr of a literal */
    {{0x3f000000, 0x08000000}, access_exclusively},
    {{0xbe800000, 0x0c800000}, access_structures_and_move},
    {{0x7f260000, 0x1e020000}, change_nothing},      /* scvtf and ucvtf, to fixed point */
    {{0x7f200000, 0x1e000000}, forget_result},       /* fcvtzs and fcvtzu, from it */
    {{0x7f26fc00, 0x1e220000}, change_nothing},      /* scvtf and ucvtf */
    {{0x7f27fc00, 0x1e270000}, change_nothing},      /* fmov to a vector register */
    {{0x7f20fc00, 0x1e200000}, forget_result},       /* fcvt and fmov to a general one */
    {{0xbfe0ec00, 0x0e002c00}, forget_result},       /* smov and umov */
    {{0xfff00000, 0xd5300000}, forget_result},       /* mrs */
    {{0xffa0f000, 0x04205000}, forget_result_or_sp}, /* addvl and addpl, of SVE and of SME */
};

void hs_a64_execute(hs_emulator *emulator, const hs_instruction *instruction)
{
    uint32_t word = hs_a64_word(instruction);
    if (instruction->flow == HS_FLOW_CALL)
        set(emulator, HS_A64_LR, 0);
    for (size_t i = 0; i < HS_COUNT(effects); i++) {
        if (hs_a64_is(word, effects[i].form)) {
            effects[i].execute(emulator, word);
            return;
        }
    }
}

/* x30 is then forgotten: it would pass for the caller's own return address. */
void hs_a64_execute_return(hs_emulator *emulator)
{
    emulator->registers.pc = hs_unsigned_pc(&emulator->memory, get(emulator, HS_A64_LR));
    set(emulator, HS_A64_LR, 0);
}
