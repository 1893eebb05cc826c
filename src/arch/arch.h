/* What differs from processor to processor. The table is chosen by the target, not by the compiler.
 */
#ifndef HS_ARCH_ARCH_H
#define HS_ARCH_ARCH_H

#include <stdint.h>

#define HS_REGISTER_LIMIT 32

typedef struct {
    uint64_t pc;
    uint64_t general[HS_REGISTER_LIMIT]; /* numbered as the processor's instructions number them */
    uint64_t thread_pointer;             /* the C library's record of the thread */
} hs_registers;

typedef struct {
    int stack_pointer, frame_pointer; /* among the general registers */
    uint64_t red_zone; /* bytes below the stack pointer that a leaf function may use */
} hs_arch;

extern const hs_arch hs_x86_64;

static inline uint64_t hs_stack_pointer(const hs_arch *arch, const hs_registers *registers)
{
    return registers->general[arch->stack_pointer];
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

#endif
