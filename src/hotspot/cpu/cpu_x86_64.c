/* HotSpot on x86-64. The files named here are in its src/hotspot/cpu/x86. Byte patterns are
 * little-endian numbers, so they read from right to left.
 *
 * frame_x86.hpp, with higher addresses on top:
 *
 *     interpreted, in words from rbp              compiled, in bytes from rsp
 *
 *          arguments and other locals                        the sender's frame
 *     +1   return address                         size - 8   return address
 *      0   the sender's rbp                       size - 16  the sender's rbp
 *     -1   the sender's sp                                   spilled values, BasicLocks
 *     -2   last sp                                       0   outgoing arguments
 *     -3   Method
 *     -4   mirror; JDK 8 lacks this slot
 *     -5   method data
 *     -6   constant pool cache
 *     -7   locals
 *     -8   bytecode pointer
 *     -9   top of the monitors
 *          monitors, then the expression stack
 *
 * Compiled code may keep any value in rbp, so only its size leads to a compiled frame's sender. */
#include "hotspot/cpu/cpu_x86_64.h"

#include "arch/x86_64/arch_x86_64.h"
#include "arch/x86_64/execute_x86_64.h"
#include "arch/x86_64/registers_x86_64.h"

enum { RETURN_ADDRESS_OFFSET = 1, SENDER_SP_OFFSET = 2 };

/* interp_masm_x86.cpp, prepare_to_jump_from_interpreted: r13 does for both registers. */
static const hs_interpreter_layout interpreters[] = {
    {.first_release = 9,
     .sender_sp = -1,
     .last_sp = -2,
     .method = -3,
     .locals = -7,
     .bcp = -8,
     .monitor_block_top = -9,
     .bcp_register = HS_R13,
     .sender_sp_register = HS_R13},
    {.first_release = 0,
     .sender_sp = -1,
     .last_sp = -2,
     .method = -3,
     .locals = -6,
     .bcp = -7,
     .monitor_block_top = -8,
     .bcp_register = HS_R13,
     .sender_sp_register = HS_R13},
};

/* x86.ad, safePoint_poll_tls: test eax, [polling page] */
static bool may_be_poll(const hs_instruction *instruction)
{
    hs_x86_instruction x86 = hs_x86_details(instruction);
    return x86.opcode == HS_X86_TEST && x86.has_memory;
}

/* stubGenerator_x86_64.cpp, generate_cont_thaw. r15 is the JavaThread.
 *     49 8b a7 xx xx xx xx    mov rsp, [r15 + _cont_entry] */
#define MOV_RSP_FROM_THREAD 0xa78b49
#define MOV_RSP_FROM_THREAD_SIZE 3

static bool is_return_barrier(const hs_address_space *memory, hs_address pc)
{
    return hs_peek(memory, pc, MOV_RSP_FROM_THREAD_SIZE) == MOV_RSP_FROM_THREAD;
}

/* barrierSetAssembler_x86.cpp, nmethod_entry_barrier. It ends the prologue, but for a branch.
 *     41 81 7f xx gg gg gg gg    cmp dword [r15 + the disarmed value], guard */
#define CMP_THREAD_FIELD 0x7f8141
#define CMP_THREAD_FIELD_SIZE 3
#define GUARD_OFFSET 4
#define ENTRY_BARRIER_REACH 32

static uint32_t find_entry_guard(const hs_address_space *memory, hs_address frame_complete)
{
    for (hs_address at = frame_complete - ENTRY_BARRIER_REACH; at < frame_complete; at++)
        if (hs_peek(memory, at, CMP_THREAD_FIELD_SIZE) == CMP_THREAD_FIELD)
            return (uint32_t)hs_peek(memory, at + GUARD_OFFSET, sizeof(uint32_t));
    return 0;
}

static void pop_rbp(hs_emulator *emulator)
{
    hs_emulator_set(emulator, HS_RBP, hs_x86_pop(emulator));
}

/* add rsp, frame_size - 16; pop rbp */
static void remove_compiled_frame(hs_emulator *emulator, uint64_t frame_size)
{
    emulator->registers.general[HS_RSP] += frame_size - SENDER_SP_OFFSET * sizeof(uint64_t);
    pop_rbp(emulator);
}

static void undo_frame_start(hs_emulator *emulator, const hs_interpreter_layout *interpreter)
{
    (void)interpreter;
    pop_rbp(emulator);
}

/* templateInterpreterGenerator_x86.cpp, generate_fixed_frame. It pushes the slots one by one, after
 *     55          push rbp
 *     48 8b ec    mov rbp, rsp; or 48 89 e5, which is the same */
#define ENTER 0xec8b4855
#define OTHER_ENTER 0xe5894855
#define ENTER_SIZE 4
#define FIXED_FRAME_CODE_REACH 200

/* Whether the code from `start` to the pc pushes just what lies between rbp and rsp. */
static bool has_pushed_frame(const hs_emulator *now, hs_address start)
{
    hs_registers entered = hs_frame_registers(now->arch, start, hs_emulator_fp(now), 0);
    hs_emulator replay = hs_emulator_at(now->arch, now->memory, &entered);
    hs_address pc = start;
    for (hs_instruction next; pc < now->registers.pc && hs_x86_decode_at(&now->memory, pc, &next);
         pc += next.length)
        if (next.flow == HS_FLOW_NEXT)
            hs_x86_execute(&replay, &next);
    return pc == now->registers.pc && hs_emulator_sp(&replay) == hs_emulator_sp(now);
}

static bool is_building_frame(const hs_emulator *emulator)
{
    hs_address pc = emulator->registers.pc;
    for (hs_address start = pc; start > pc - FIXED_FRAME_CODE_REACH; start--) {
        uint64_t before = hs_peek(&emulator->memory, start - ENTER_SIZE, ENTER_SIZE);
        if (before == ENTER || before == OTHER_ENTER)
            return has_pushed_frame(emulator, start);
    }
    return false;
}

static bool find_sender_of_new_frame(const hs_emulator *emulator,
                                     const hs_interpreter_layout *interpreter, hs_registers *sender)
{
    const hs_address_space *memory = &emulator->memory;
    hs_address sp = hs_emulator_sp(emulator), fp = hs_emulator_fp(emulator);
    uint64_t fixed_size = fp - hs_words_from(fp, interpreter->monitor_block_top);
    if (fp - sp >= fixed_size || !is_building_frame(emulator))
        return false;
    /* The sender's sp is the first slot to be pushed. */
    hs_address sender_sp = sp < fp ? hs_peek(memory, hs_words_from(fp, interpreter->sender_sp), 8)
                                   : emulator->registers.general[interpreter->sender_sp_register];
    *sender = hs_frame_registers(emulator->arch,
                                 hs_peek(memory, hs_words_from(fp, RETURN_ADDRESS_OFFSET), 8),
                                 sender_sp, hs_peek(memory, fp, 8));
    return true;
}

/* zAddress_x86.inline.hpp, load_shift_lookup: the address starts just above the bit that is set. */
static unsigned z_address_shift(uint64_t remapped_bits)
{
    return (unsigned)__builtin_ctzll(remapped_bits) + 1;
}

const hs_hotspot_cpu hs_hotspot_x86_64 = {
    .arch = &hs_arch_x86_64,
    .return_address_offset = RETURN_ADDRESS_OFFSET,
    .sender_sp_offset = SENDER_SP_OFFSET,
    .call_wrapper_offset = -6,
    .interpreters = interpreters,
    .vm_regs_per_register = 2,       /* vmreg_x86.inline.hpp */
    .exception_pc_register = HS_RDX, /* stubGenerator_x86_64.cpp, generate_forward_exception */
    .may_be_poll = may_be_poll,
    .is_return_barrier = is_return_barrier,
    .find_entry_guard = find_entry_guard,
    .remove_compiled_frame = remove_compiled_frame,
    .undo_frame_start = undo_frame_start,
    .find_sender_of_new_frame = find_sender_of_new_frame,
    .z = {.inverted_bits = 0, .address_shift = z_address_shift, .old_watermarks = 176},
};
