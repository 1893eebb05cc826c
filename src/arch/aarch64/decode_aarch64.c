#include "arch/aarch64/decode_aarch64.h"

#include "arch/aarch64/registers_aarch64.h"

#define ADRP_PAGE_SIZE UINT64_C(4096) /* whatever the kernel's pages are */
#define ADR_REACH 4                   /* instructions before a br */

static const hs_a64_form b = {0xfc000000, 0x14000000}, bl = {0xfc000000, 0x94000000},
                         b_cond = {0xff000000, 0x54000000}, cbz_cbnz = {0x7e000000, 0x34000000},
                         tbz_tbnz = {0x7e000000, 0x36000000};
/* Each with the variants that check a signature first, such as blraa and retaa. */
static const hs_a64_form br = {0xfefff000, 0xd61f0000}, blr = {0xfefff000, 0xd63f0000},
                         ret = {0xfffff000, 0xd65f0000};
static const hs_a64_form exception = {0xff000000, 0xd4000000}, svc = {0xffe0001f, 0xd4000001},
                         udf = {0xffff0000, 0x00000000};
static const hs_a64_form adr = {0x9f000000, 0x10000000}, adrp = {0x9f000000, 0x90000000},
                         add_immediate = {0xffc00000, 0x91000000},
                         movz_0 = {0xffe00000, 0xd2800000}, movk_16 = {0xffe00000, 0xf2a00000},
                         movk_32 = {0xffe00000, 0xf2c00000};
static const hs_a64_form load_or_store = {0x0a000000, 0x08000000},
                         load_literal = {0x3b000000, 0x18000000},
                         ldr_x_literal = {0xff000000, 0x58000000},
                         ldr_x_offset = {0xffc00000, 0xf9400000};

bool hs_a64_is_load_or_store(uint32_t word)
{
    return hs_a64_is(word, load_or_store);
}

static bool writes(uint32_t word, hs_a64_form form, int number)
{
    return hs_a64_is(word, form) && hs_a64_rd(word) == number;
}

bool hs_a64_sets_frame_pointer(uint32_t word)
{
    return writes(word, add_immediate, HS_A64_FP) && hs_a64_rn(word) == HS_A64_SP;
}

/* 0 unless the instruction at `pc` is an adrp for that register. */
static hs_address page_in(const hs_address_space *memory, hs_address pc, int number)
{
    uint32_t word = hs_a64_fetch(memory, pc);
    int64_t pages = 4 * hs_a64_signed_field(word, 23, 5) + hs_a64_field(word, 30, 29);
    return writes(word, adrp, number) ? pc - pc % ADRP_PAGE_SIZE + ADRP_PAGE_SIZE * (uint64_t)pages
                                      : 0;
}

hs_address hs_a64_far_address(const hs_address_space *memory, hs_address pc, int number)
{
    uint32_t add = hs_a64_fetch(memory, pc + HS_A64_LENGTH);
    return writes(add, add_immediate, number)
               ? hs_add_if_known(page_in(memory, pc, hs_a64_rn(add)), hs_a64_field(add, 21, 10))
               : 0;
}

/*     movz xN, #low; movk xN, #middle, lsl 16; movk xN, #high, lsl 32 */
static hs_address moved_address(const hs_address_space *memory, hs_address pc, int number)
{
    const hs_a64_form parts[] = {movz_0, movk_16, movk_32};
    hs_address address = 0;
    for (unsigned i = 0; i < 3; i++) {
        uint32_t word = hs_a64_fetch(memory, pc + i * HS_A64_LENGTH);
        if (!writes(word, parts[i], number))
            return 0;
        address |= (uint64_t)hs_a64_field(word, 20, 5) << 16 * i;
    }
    return address;
}

/* Where the br at `pc` has loaded its target from, or 0:
 *     a trampoline    ldr x8, slot; br x8
 *     a PLT entry     adrp x16, slot; ldr x17, [x16, #slot]; add x16, x16, #slot; br x17 */
static hs_address find_slot(const hs_address_space *memory, hs_address pc, int number)
{
    uint32_t last = hs_a64_fetch(memory, pc - HS_A64_LENGTH),
             load = hs_a64_fetch(memory, pc - 2 * HS_A64_LENGTH);
    if (writes(last, ldr_x_literal, number))
        return hs_a64_imm19_target(last, pc - HS_A64_LENGTH);
    if (!writes(load, ldr_x_offset, number) || !writes(last, add_immediate, hs_a64_rn(load)))
        return 0;
    return hs_add_if_known(page_in(memory, pc - 3 * HS_A64_LENGTH, hs_a64_rn(load)),
                           8 * (int64_t)hs_a64_field(load, 21, 10));
}

/* A switch, or a jump into an unrolled loop, adds an index to an address that an adr has made. Any
 * of its targets leaves the stack alike, and the first follows the br. */
static bool jumps_into_table(const hs_address_space *memory, hs_address pc, int number)
{
    uint32_t sum = hs_a64_fetch(memory, pc - HS_A64_LENGTH);
    if (hs_a64_is_load_or_store(sum) || hs_a64_rd(sum) != number)
        return false;
    for (unsigned back = 2; back <= ADR_REACH; back++)
        if (writes(hs_a64_fetch(memory, pc - back * HS_A64_LENGTH), adr, hs_a64_rn(sum)))
            return true;
    return false;
}

/* A b reaches 128 MB, so a longer jump is a br, with its target in the instructions before it. */
static hs_flow flow_of_br(const hs_address_space *memory, hs_address pc, int number,
                          hs_address *target)
{
    if (number == HS_A64_LR)
        return HS_FLOW_RETURN;
    if ((*target = hs_a64_far_address(memory, pc - 2 * HS_A64_LENGTH, number)) ||
        (*target = moved_address(memory, pc - 3 * HS_A64_LENGTH, number)))
        return HS_FLOW_JUMP;
    if ((*target = find_slot(memory, pc, number)))
        return HS_FLOW_SLOT_JUMP;
    return jumps_into_table(memory, pc, number) ? HS_FLOW_NEXT : HS_FLOW_COMPUTED_JUMP;
}

static hs_flow flow_of(const hs_address_space *memory, hs_address pc, uint32_t word,
                       hs_address *target)
{
    if (hs_a64_is(word, b) || hs_a64_is(word, bl)) {
        *target = pc + HS_A64_LENGTH * (uint64_t)hs_a64_signed_field(word, 25, 0);
        return hs_a64_is(word, b) ? HS_FLOW_JUMP : HS_FLOW_CALL;
    }
    if (hs_a64_is(word, b_cond) || hs_a64_is(word, cbz_cbnz)) {
        *target = hs_a64_imm19_target(word, pc);
        return HS_FLOW_BRANCH;
    }
    if (hs_a64_is(word, tbz_tbnz)) {
        *target = pc + HS_A64_LENGTH * (uint64_t)hs_a64_signed_field(word, 18, 5);
        return HS_FLOW_BRANCH;
    }
    if (hs_a64_is(word, blr))
        return HS_FLOW_CALL;
    /* retaa and retab name no register: they use x30. */
    if (hs_a64_is(word, ret) && hs_a64_rn(word) == HS_A64_ZR)
        return HS_FLOW_RETURN;
    if (hs_a64_is(word, br) || hs_a64_is(word, ret))
        return flow_of_br(memory, pc, hs_a64_rn(word), target);
    bool is_trap = hs_a64_is(word, udf) || (hs_a64_is(word, exception) && !hs_a64_is(word, svc));
    return is_trap ? HS_FLOW_TRAP : HS_FLOW_NEXT;
}

/* Every word decodes, so data within the code does not end a listing. What cannot be read is 0,
 * which is a trap. */
bool hs_a64_decode_at(const hs_address_space *memory, hs_address pc, hs_instruction *instruction)
{
    if (pc % HS_A64_LENGTH)
        return false;
    uint32_t word = hs_a64_fetch(memory, pc);
    *instruction = (hs_instruction){.length = HS_A64_LENGTH,
                                    .target_register = hs_a64_rn(word),
                                    .starts_frame = hs_a64_sets_frame_pointer(word),
                                    .accesses_frame = hs_a64_is_load_or_store(word) &&
                                                      !hs_a64_is(word, load_literal) &&
                                                      hs_a64_rn(word) == HS_A64_FP,
                                    .decoded = {word}};
    instruction->flow = flow_of(memory, pc, word, &instruction->target);
    return true;
}

bool hs_a64_ends_with_call(uint64_t code)
{
    uint32_t last = (uint32_t)(code >> 32);
    return hs_a64_is(last, bl) || hs_a64_is(last, blr);
}
