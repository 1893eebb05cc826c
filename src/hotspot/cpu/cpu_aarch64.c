/* HotSpot on aarch64. The files named here are in its src/hotspot/cpu/aarch64.
 *
 * frame_aarch64.hpp, with higher addresses on top:
 *
 *     interpreted, in words from x29              compiled, in bytes from sp
 *
 *          arguments and other locals                        the sender's frame
 *     +1   return address                         size - 8   return address
 *      0   the sender's x29                       size - 16  the sender's x29
 *     -1   the sender's sp                                   spilled values, BasicLocks
 *     -2   last sp                                       0   outgoing arguments
 *     -3   Method
 *     -4   method data
 *     -5   padding, or the frame's own sp; JDK 8 lacks this slot
 *     -6   mirror; JDK 8 lacks this slot
 *     -7   constant pool cache
 *     -8   locals
 *     -9   bytecode pointer
 *    -10   top of the monitors
 *          monitors, then the expression stack, whose top is in x20; sp lies below all of it
 *
 * A call pushes nothing, so on entry and at a return the return address is in x30 alone. Compiled
 * code may keep any value in x29, so only its size leads to a compiled frame's sender. */
#include "hotspot/cpu/cpu_aarch64.h"

#include "arch/aarch64/arch_aarch64.h"
#include "arch/aarch64/decode_aarch64.h"
#include "arch/aarch64/registers_aarch64.h"

enum { RETURN_ADDRESS_OFFSET = 1, SENDER_SP_OFFSET = 2 };
enum {
    RBCP = 22,
    EXCEPTION_PC_REGISTER = 3
}; /* assembler_aarch64.hpp, generate_forward_exception */

#define FRAME_WITH_MIRROR                                                                          \
    .sender_sp = -1, .last_sp = -2, .method = -3, .locals = -8, .bcp = -9,                         \
    .monitor_block_top = -10, .bcp_register = RBCP

/* interp_masm_aarch64.cpp, prepare_to_jump_from_interpreted. JDK 20 moved the sender's sp. */
static const hs_interpreter_layout interpreters[] = {
    {.first_release = 20, FRAME_WITH_MIRROR, .sender_sp_register = 19},
    {.first_release = 9, FRAME_WITH_MIRROR, .sender_sp_register = 13},
    {.first_release = 0,
     .sender_sp = -1,
     .last_sp = -2,
     .method = -3,
     .locals = -6,
     .bcp = -7,
     .monitor_block_top = -8,
     .bcp_register = RBCP,
     .sender_sp_register = 13},
};

/* macroAssembler_aarch64.cpp, read_polling_page: ldr wzr, [polling page] */
static bool may_be_poll(const hs_instruction *instruction)
{
    return hs_a64_is(hs_a64_word(instruction), (hs_a64_form){0xfffffc1f, 0xb940001f});
}

/* stubGenerator_aarch64.cpp, generate_cont_thaw. x28 is the JavaThread.
 *     ldr x8, [x28, #_cont_entry]
 *     mov sp, x8 */
static const hs_a64_form load_from_thread = {0xffc003ff, 0xf9400388};
#define MOV_SP_X8 0x9100011f

static bool is_return_barrier(const hs_address_space *memory, hs_address pc)
{
    return hs_a64_is(hs_a64_fetch(memory, pc), load_from_thread) &&
           hs_a64_fetch(memory, pc + HS_A64_LENGTH) == MOV_SP_X8;
}

/* barrierSetAssembler_aarch64.cpp, nmethod_entry_barrier. It ends the prologue, and starts with a
 * load of a word that lies in the method's code:
 *     ldr w8, guard */
static const hs_a64_form load_guard = {0xff00001f, 0x18000008};
#define ENTRY_BARRIER_REACH 24 /* instructions */

static uint32_t find_entry_guard(const hs_address_space *memory, hs_address frame_complete)
{
    for (unsigned back = ENTRY_BARRIER_REACH; back > 0; back--) {
        hs_address at = frame_complete - back * HS_A64_LENGTH;
        uint32_t word = hs_a64_fetch(memory, at);
        if (hs_a64_is(word, load_guard))
            return hs_a64_fetch(memory, hs_a64_imm19_target(word, at));
    }
    return 0;
}

/* ldp x29, x30, [sp, #frame_size - 16]; add sp, sp, #frame_size */
static void remove_compiled_frame(hs_emulator *emulator, uint64_t frame_size)
{
    hs_address sender_sp = hs_emulator_sp(emulator) + frame_size;
    hs_address link = hs_words_from(sender_sp, -SENDER_SP_OFFSET);
    hs_emulator_set(emulator, HS_A64_FP, hs_emulator_load(emulator, link));
    hs_emulator_set(emulator, HS_A64_LR,
                    hs_emulator_load(emulator, hs_words_from(link, RETURN_ADDRESS_OFFSET)));
    hs_emulator_set(emulator, HS_A64_SP, sender_sp);
}

/* x29 and x30 are still the sender's. sp has dropped by as many locals as the method has. */
static void undo_frame_start(hs_emulator *emulator, const hs_interpreter_layout *interpreter)
{
    hs_emulator_set(emulator, HS_A64_SP,
                    emulator->registers.general[interpreter->sender_sp_register]);
}

/* templateInterpreterGenerator_aarch64.cpp, generate_fixed_frame. It makes room for all slots at
 * once, and sets x29 before it has stored the sender's sp:
 *     add x29, sp, #80
 *     ...
 *     stp xzr, sender's sp, [sp, #64] */
static const hs_a64_form store_zero_and_another = {0xffc003ff, 0xa90003ff};
#define FIXED_FRAME_CODE_REACH 12 /* instructions */

static bool is_building_frame(const hs_emulator *emulator, int sender_sp_register)
{
    for (unsigned back = 1; back <= FIXED_FRAME_CODE_REACH; back++) {
        uint32_t word =
            hs_a64_fetch(&emulator->memory, emulator->registers.pc - back * HS_A64_LENGTH);
        if (hs_a64_is(word, store_zero_and_another) && hs_a64_rt2(word) == sender_sp_register)
            return false;
        if (hs_a64_sets_frame_pointer(word))
            return true;
    }
    return false;
}

static bool find_sender_of_new_frame(const hs_emulator *emulator,
                                     const hs_interpreter_layout *interpreter, hs_registers *sender)
{
    const hs_address_space *memory = &emulator->memory;
    hs_address fp = hs_emulator_fp(emulator);
    if (hs_emulator_sp(emulator) != hs_words_from(fp, interpreter->monitor_block_top) ||
        !is_building_frame(emulator, interpreter->sender_sp_register))
        return false;
    hs_address pc = hs_peek(memory, hs_words_from(fp, RETURN_ADDRESS_OFFSET), 8);
    *sender = hs_frame_registers(emulator->arch, hs_unsigned_pc(memory, pc),
                                 emulator->registers.general[interpreter->sender_sp_register],
                                 hs_peek(memory, fp, 8));
    return true;
}

/* zAddress_aarch64.hpp, ZPointerLoadShift: the address always starts above the whole colour. */
static unsigned z_address_shift(uint64_t remapped_bits)
{
    (void)remapped_bits;
    return 16;
}

const hs_hotspot_cpu hs_hotspot_aarch64 = {
    .arch = &hs_arch_aarch64,
    .return_address_offset = RETURN_ADDRESS_OFFSET,
    .sender_sp_offset = SENDER_SP_OFFSET,
    .call_wrapper_offset = -8,
    .interpreters = interpreters,
    .vm_regs_per_register = 2, /* vmreg_aarch64.inline.hpp */
    .exception_pc_register = EXCEPTION_PC_REGISTER,
    .may_be_poll = may_be_poll,
    .is_return_barrier = is_return_barrier,
    .find_entry_guard = find_entry_guard,
    .remove_compiled_frame = remove_compiled_frame,
    .undo_frame_start = undo_frame_start,
    .find_sender_of_new_frame = find_sender_of_new_frame,
    .z = {.inverted_bits = 0xf000, .address_shift = z_address_shift, .old_watermarks = 184},
};
