/* x86-64 under Linux. Byte patterns are little-endian numbers, so they read from right to left. */
#include "arch/x86_64/arch_x86_64.h"

#include "arch/x86_64/execute_x86_64.h"
#include "arch/x86_64/registers_x86_64.h"
#include "base/cursor.h"

#include <elf.h>

#define KERNEL_WORDS 27
#define DEBUG_SERVER_WORDS 21 /* it sends more, which are not needed */
#define SIGNAL_CONTEXT_WORDS 17

_Static_assert(HS_X86_REGISTER_COUNT <= HS_REGISTER_LIMIT, "hs_registers has room for all");
_Static_assert(KERNEL_WORDS <= HS_REGISTER_BLOCK_LIMIT &&
                   DEBUG_SERVER_WORDS <= HS_REGISTER_BLOCK_LIMIT &&
                   SIGNAL_CONTEXT_WORDS <= HS_REGISTER_BLOCK_LIMIT,
               "each block fits the buffers that it is read into");

/* glibc, x86_64/libc_sigaction.c, __restore_rt. Debuggers rely on these very instructions:
 *     48 c7 c0 0f 00 00 00    mov rax, SYS_rt_sigreturn
 *     0f 05                   syscall */
#define RESTORE_RT UINT64_C(0x0f0000000fc0c748)
#define RESTORE_RT_MOV_SIZE 7
#define SYSCALL 0x050f
#define SYSCALL_SIZE 2

static bool is_signal_return(const hs_address_space *memory, hs_address pc)
{
    bool is_at_syscall = hs_peek(memory, pc, SYSCALL_SIZE) == SYSCALL;
    return hs_peek(memory, is_at_syscall ? pc - RESTORE_RT_MOV_SIZE : pc, 8) == RESTORE_RT;
}

/* glibc, x86_64/clone3.S. The unwind rules end before it, as they would be wrong in the child:
 *     0f 05       syscall
 *     48 85 c0    test rax, rax */
#define SYSCALL_AND_TEST UINT64_C(0xc08548050f)
#define SYSCALL_AND_TEST_SIZE 5

/* syscall leaves its pc in rcx. That tells a result of 0 from registers that are not known. */
static bool is_new_thread(const hs_address_space *memory, const hs_registers *registers)
{
    return registers->general[HS_RAX] == 0 && registers->general[HS_RCX] == registers->pc &&
           hs_peek(memory, registers->pc - SYSCALL_SIZE, SYSCALL_AND_TEST_SIZE) == SYSCALL_AND_TEST;
}

/*     f3 0f 1e fa             endbr64, perhaps
 *     55 48 89 e5             push rbp; mov rbp, rsp, perhaps
 *     48 8d 05 xx xx xx xx    lea rax, [rip + displacement] */
#define PROLOGUE_LIMIT 8
#define LEA_RAX 0x058d48
#define LEA_RAX_SIZE 3
#define DISPLACEMENT_SIZE 4

static hs_address find_constant_result(const hs_address_space *memory, hs_address function)
{
    for (hs_address skipped = 0; skipped <= PROLOGUE_LIMIT; skipped++) {
        if (hs_peek(memory, function + skipped, LEA_RAX_SIZE) != LEA_RAX)
            continue;
        hs_address operand = function + skipped + LEA_RAX_SIZE;
        uint64_t displacement = hs_peek(memory, operand, DISPLACEMENT_SIZE);
        return operand + DISPLACEMENT_SIZE +
               (uint64_t)hs_sign_extend(displacement, DISPLACEMENT_SIZE);
    }
    return 0;
}

// clang-format off
const hs_arch hs_arch_x86_64 = {
    .elf_machine = EM_X86_64,
    .aliases = {"x86_64", "amd64"},

    .register_count = HS_X86_REGISTER_COUNT,
    .stack_pointer = HS_RSP,
    .frame_pointer = HS_RBP,
    .link_register = HS_NO_REGISTER,
    /* These two, and DWARF's numbers, are the System V psABI's. */
    .callee_saved = 1 << HS_RBX | 1 << HS_RBP | 1 << HS_R12 | 1 << HS_R13 | 1 << HS_R14 |
                    1 << HS_R15,
    .red_zone = 128,
    /* call pushes the return address, and then: push rbp; mov rbp, rsp */
    .frame_record = {.frame_pointer = 0, .return_address = 8, .size = 16, .is_at_top = true},

    /* sys/user.h, struct user_regs_struct. The thread pointer is fs_base. */
    .kernel_order = {
        .word_count = KERNEL_WORDS,
        .general = {[HS_R15] = 0,  [HS_R14] = 1,  [HS_R13] = 2,  [HS_R12] = 3,
                    [HS_RBP] = 4,  [HS_RBX] = 5,  [HS_R11] = 6,  [HS_R10] = 7,
                    [HS_R9]  = 8,  [HS_R8]  = 9,  [HS_RAX] = 10, [HS_RCX] = 11,
                    [HS_RDX] = 12, [HS_RSI] = 13, [HS_RDI] = 14, [HS_RSP] = 19},
        .pc = 16,
        .thread_pointer = 21,
    },
    /* The JDK's AMD64ThreadContext.java. */
    .debug_server_order = {
        .word_count = DEBUG_SERVER_WORDS,
        .general = {[HS_R15] = 0,  [HS_R14] = 1,  [HS_R13] = 2,  [HS_R12] = 3,
                    [HS_R11] = 4,  [HS_R10] = 5,  [HS_R9]  = 6,  [HS_R8]  = 7,
                    [HS_RDI] = 8,  [HS_RSI] = 9,  [HS_RBP] = 10, [HS_RBX] = 11,
                    [HS_RDX] = 12, [HS_RCX] = 13, [HS_RAX] = 14, [HS_RSP] = 20},
        .pc = 17,
        .thread_pointer = HS_NO_REGISTER,
    },
    .dwarf = {
        .general = {HS_RAX, HS_RDX, HS_RCX, HS_RBX, HS_RSI, HS_RDI, HS_RBP, HS_RSP,
                    HS_R8,  HS_R9,  HS_R10, HS_R11, HS_R12, HS_R13, HS_R14, HS_R15},
        .pc = 16,
        .return_address = 16,
    },
    /* Linux, asm/sigframe.h: a struct rt_sigframe is the handler's return address, a struct
     * ucontext and a siginfo. asm/sigcontext.h has the order of the context's registers. */
    .signal_frame = {
        .registers = 40,      /* uc_mcontext */
        .signal_number = 304, /* si_signo, just after the ucontext */
        .order = {
            .word_count = SIGNAL_CONTEXT_WORDS,
            .general = {[HS_R8]  = 0,  [HS_R9]  = 1,  [HS_R10] = 2,  [HS_R11] = 3,
                        [HS_R12] = 4,  [HS_R13] = 5,  [HS_R14] = 6,  [HS_R15] = 7,
                        [HS_RDI] = 8,  [HS_RSI] = 9,  [HS_RBP] = 10, [HS_RBX] = 11,
                        [HS_RDX] = 12, [HS_RAX] = 13, [HS_RCX] = 14, [HS_RSP] = 15},
            .pc = 16,
            .thread_pointer = HS_NO_REGISTER,
        },
    },

    .decode = hs_x86_decode_at,
    .execute = hs_x86_execute,
    .execute_return = hs_x86_execute_return,
    .ends_with_call = hs_x86_ends_with_call,
    .is_signal_return = is_signal_return,
    .is_new_thread = is_new_thread,
    .find_constant_result = find_constant_result,
};
// clang-format on
