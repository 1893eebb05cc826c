/* What differs from processor to processor, as one table for each.
 *
 * The table is chosen by the target, not by the compiler: all of them are in every build, and no
 * struct of the host's describes the target's registers. Every target is 64-bit and little-endian.
 */
#ifndef HS_ARCH_ARCH_H
#define HS_ARCH_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HS_ARCH_COUNT 2
#define HS_REGISTER_LIMIT 32
#define HS_REGISTER_BLOCK_LIMIT 40 /* words in any hs_register_order */
#define HS_NO_REGISTER (-1)
#define HS_PTHREAD_SIZE 2560 /* no less than that of the C library's struct pthread */

typedef uint64_t hs_address;

/* The target's memory. */
typedef struct {
    /* `size` is at most 8. Gives 0 for what cannot be read. */
    uint64_t (*read)(void *context, hs_address address, size_t size);
    void *context;
    uint64_t signature_bits; /* where a return address may be signed: see hs_unsigned_pc */
} hs_address_space;

typedef struct {
    uint64_t pc;
    uint64_t general[HS_REGISTER_LIMIT]; /* numbered as the processor's instructions number them */
    uint64_t thread_pointer;             /* at, or just above, the C library's struct pthread */
} hs_registers;

/* Which word of a block holds each register. */
typedef struct {
    size_t word_count;
    uint8_t pc, general[HS_REGISTER_LIMIT];
    int thread_pointer; /* HS_NO_REGISTER if the block lacks it */
} hs_register_order;

typedef struct hs_instruction hs_instruction; /* arch/emulator.h */
typedef struct hs_emulator hs_emulator;

typedef struct {
    uint16_t elf_machine;
    const char *aliases[2]; /* what uname and the JDK's debug server call it */

    int register_count;
    int stack_pointer, frame_pointer; /* among the general registers */
    int link_register; /* where a call leaves the return address; HS_NO_REGISTER: on the stack */
    uint32_t callee_saved; /* a bit for each one that a C function must preserve */
    uint64_t red_zone;     /* bytes below the stack pointer that a leaf may use */
    /* What a frame pointer points to: the offsets of the caller's one and of the return address. */
    struct {
        uint64_t frame_pointer, return_address, size;
        bool is_at_top; /* the caller's frame follows; else locals may lie in between */
    } frame_record;
    /* How far below the thread pointer a pthread_t may point. 0 if they are the same. */
    uint64_t pthread_reach_below;
    uint64_t signature_bits; /* those that any kernel leaves free for one; 0 if nothing is signed */

    hs_register_order kernel_order; /* of NT_PRSTATUS, in a core and from PTRACE_GETREGSET */
    /* The notes, or register sets, that go with it, or 0. The first starts with the thread pointer.
     * The second has two masks of the bits of a signature: for data, and for code. */
    uint32_t thread_pointer_note, signature_note;
    hs_register_order debug_server_order;
    struct {
        uint8_t general[HS_REGISTER_LIMIT]; /* ours, for DWARF's numbers below register_count */
        int pc, return_address;             /* DWARF's numbers for them */
    } dwarf;
    /* What the kernel pushes for a signal. Offsets count from sp once the handler has returned. */
    struct {
        uint64_t signal_number, registers;
        hs_register_order order;
    } signal_frame;

    bool (*decode)(const hs_address_space *memory, hs_address pc, hs_instruction *instruction);
    /* Does what an instruction does to the stack and the registers. Leaves the pc alone. */
    void (*execute)(hs_emulator *emulator, const hs_instruction *instruction);
    /* Does what a return does: the pc becomes the return address, or 0 if that is not known. */
    void (*execute_return)(hs_emulator *emulator);

    /* Whether eight bytes of code end with a call. */
    bool (*ends_with_call)(uint64_t code);
    /* Whether `pc` is in the code that a signal handler returns to. */
    bool (*is_signal_return)(const hs_address_space *memory, hs_address pc);
    /* Whether a system call has just returned 0, as clone does in the thread that it has made. */
    bool (*is_new_thread)(const hs_address_space *memory, const hs_registers *registers);
    /* The address that a function returns, if that is a constant and all that it does; or 0. */
    hs_address (*find_constant_result)(const hs_address_space *memory, hs_address function);
} hs_arch;

static inline uint64_t hs_peek(const hs_address_space *memory, hs_address address, size_t size)
{
    return memory->read(memory->context, address, size);
}

/* With pointer authentication, a return address has a signature in its unused upper bits. */
static inline hs_address hs_unsigned_pc(const hs_address_space *memory, uint64_t return_address)
{
    return return_address & ~memory->signature_bits;
}

static inline uint64_t hs_stack_pointer(const hs_arch *arch, const hs_registers *registers)
{
    return registers->general[arch->stack_pointer];
}

static inline uint64_t hs_frame_pointer(const hs_arch *arch, const hs_registers *registers)
{
    return registers->general[arch->frame_pointer];
}

static inline bool hs_is_callee_saved(const hs_arch *arch, int number)
{
    return arch->callee_saved >> number & 1;
}

static inline bool hs_is_pthread_of(const hs_arch *arch, const hs_registers *registers,
                                    hs_address pthread)
{
    return registers->thread_pointer - pthread <= arch->pthread_reach_below;
}

/* The other registers are 0: not known. */
static inline hs_registers hs_frame_registers(const hs_arch *arch, uint64_t pc, uint64_t sp,
                                              uint64_t fp)
{
    hs_registers registers = {.pc = pc};
    registers.general[arch->stack_pointer] = sp;
    registers.general[arch->frame_pointer] = fp;
    return registers;
}

/* `words` has the order's count of them. */
static inline hs_registers hs_unpack_registers(const hs_arch *arch, const hs_register_order *order,
                                               const uint64_t *words)
{
    hs_registers registers = {.pc = words[order->pc]};
    for (int i = 0; i < arch->register_count; i++)
        registers.general[i] = words[order->general[i]];
    if (order->thread_pointer != HS_NO_REGISTER)
        registers.thread_pointer = words[order->thread_pointer];
    return registers;
}

#endif
