/* aarch64 under Linux. */
#include "arch/aarch64/arch_aarch64.h"

#include "arch/aarch64/decode_aarch64.h"
#include "arch/aarch64/execute_aarch64.h"
#include "arch/aarch64/registers_aarch64.h"

#include <elf.h>

#define KERNEL_WORDS 34 /* x0 to x30, sp, pc and pstate */
#define PC_WORD 32

_Static_assert(HS_A64_REGISTER_COUNT <= HS_REGISTER_LIMIT, "hs_registers has room for all");
_Static_assert(KERNEL_WORDS <= HS_REGISTER_BLOCK_LIMIT, "each block fits its buffer");

#define SVC_0 0xd4000001
#define CALL_NUMBER_REGISTER 8

/* The vDSO's __kernel_rt_sigreturn, and musl's __restore_rt. Debuggers rely on these very
 * instructions, as the kernel gives no unwind rules for them:
 *     d2801168    mov x8, SYS_rt_sigreturn
 *     d4000001    svc 0 */
#define RT_SIGRETURN ((uint64_t)SVC_0 << 32 | 0xd2801168)

static bool is_signal_return(const hs_address_space *memory, hs_address pc)
{
    bool is_at_svc = hs_a64_fetch(memory, pc) == SVC_0;
    return hs_peek(memory, is_at_svc ? pc - HS_A64_LENGTH : pc, 8) == RT_SIGRETURN;
}

/* glibc, aarch64/clone.S and clone3.S. The parent's unwind rules cover the child's first steps:
 *     svc 0; cmp x0, #0; b.eq thread_start */
enum { CLONE = 220, CLONE3 = 435, STEPS_TO_THREAD_START = 2 };

static bool is_new_thread(const hs_address_space *memory, const hs_registers *registers)
{
    uint64_t call = registers->general[CALL_NUMBER_REGISTER];
    if (registers->general[0] != 0 || (call != CLONE && call != CLONE3))
        return false;
    for (unsigned back = 1; back <= STEPS_TO_THREAD_START; back++)
        if (hs_a64_fetch(memory, registers->pc - back * HS_A64_LENGTH) == SVC_0)
            return true;
    return false;
}

/*     bti c, or paciasp, perhaps
 *     stp x29, x30, [sp, #-16]!; mov x29, sp, perhaps
 *     adrp x0, constant; add x0, x0, #constant */
#define PROLOGUE_LIMIT 3

static hs_address find_constant_result(const hs_address_space *memory, hs_address function)
{
    hs_address result = 0;
    for (unsigned skipped = 0; !result && skipped <= PROLOGUE_LIMIT; skipped++)
        result = hs_a64_far_address(memory, function + skipped * HS_A64_LENGTH, 0);
    return result;
}

// clang-format off
/* The kernel, DWARF and the JDK all number them as instructions do. */
#define IN_ORDER {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, \
                  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
#define BLOCK_OF(count) \
    {.word_count = (count), .general = IN_ORDER, .pc = PC_WORD, .thread_pointer = HS_NO_REGISTER}

const hs_arch hs_arch_aarch64 = {
    .elf_machine = EM_AARCH64,
    .aliases = {"aarch64", "arm64"},

    .register_count = HS_A64_REGISTER_COUNT,
    .stack_pointer = HS_A64_SP,
    .frame_pointer = HS_A64_FP,
    .link_register = HS_A64_LR,
    .callee_saved = 0x3ff80000, /* AAPCS64: x19 to x29 */
    .red_zone = 0,
    /* stp x29, x30, [sp, #-size]!; mov x29, sp */
    .frame_record = {.frame_pointer = 0, .return_address = 8, .size = 16, .is_at_top = false},
    .pthread_reach_below = HS_PTHREAD_SIZE, /* TLS variant I: that struct ends at the pointer */
    /* No code lies above 48 bits unless a program asks for that, and HotSpot cannot run there. */
    .signature_bits = UINT64_C(0xffff) << 48,

    .kernel_order = BLOCK_OF(KERNEL_WORDS), /* asm/ptrace.h, struct user_pt_regs */
    .thread_pointer_note = NT_ARM_TLS,
    .signature_note = NT_ARM_PAC_MASK,
    .debug_server_order = BLOCK_OF(PC_WORD + 1), /* the JDK's AARCH64ThreadContext.java */
    .dwarf = {.general = IN_ORDER, .pc = 32, .return_address = HS_A64_LR},
    /* Linux, arch/arm64/kernel/signal.c: a struct rt_sigframe is a siginfo of 128 bytes and a
     * struct ucontext, which has x0 at 184. */
    .signal_frame = {.signal_number = 0, .registers = 128 + 184, .order = BLOCK_OF(KERNEL_WORDS)},

    .decode = hs_a64_decode_at,
    .execute = hs_a64_execute,
    .execute_return = hs_a64_execute_return,
    .ends_with_call = hs_a64_ends_with_call,
    .is_signal_return = is_signal_return,
    .is_new_thread = is_new_thread,
    .find_constant_result = find_constant_result,
};
// clang-format on
