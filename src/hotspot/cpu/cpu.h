/* HotSpot's ways on a processor, as one table for each: what its src/hotspot/cpu folder defines.
 * The VM's tables lack it. This folder uses only src/arch. */
#ifndef HS_HOTSPOT_CPU_CPU_H
#define HS_HOTSPOT_CPU_CPU_H

#include "arch/emulator.h"

/* The frames and registers of the template interpreter, which change with the release. */
typedef struct {
    int first_release;
    /* Slots, in words from the frame pointer. HotSpot calls each interpreter_frame_NAME_offset. */
    int sender_sp;         /* the sender's sp, before this frame's locals extended it */
    int last_sp;           /* 0 unless the frame is calling a Java method */
    int method;            /* the Method */
    int locals;            /* the address of local 0 */
    int bcp;               /* the bytecode pointer, as of the frame's last call */
    int monitor_block_top; /* the address of the newest monitor. It is the last fixed slot */
    int bcp_register;
    int sender_sp_register; /* on the way into a method */
} hs_interpreter_layout;

typedef struct {
    const hs_arch *arch;
    /* Every frame ends with its sender's frame pointer, the link, and the return address. These are
     * in words from the link, which is where an interpreted frame's fp points. */
    int return_address_offset, sender_sp_offset;
    int call_wrapper_offset; /* of an entry frame, for a VM whose tables lack it */
    const hs_interpreter_layout *interpreters; /* newest first; the last is for release 0 on */
    unsigned vm_regs_per_register;             /* a VMReg stands for 32 bits of one */
    int exception_pc_register; /* has the return address while an exception is forwarded */

    /* Whether it has the form of a safepoint poll in a loop. Only an oop map proves it one. */
    bool (*may_be_poll)(const hs_instruction *instruction);
    /* Whether the stub at `pc` starts as the return barrier of continuations does. */
    bool (*is_return_barrier)(const hs_address_space *memory, hs_address pc);
    /* What the entry barrier of an nmethod compares the thread's value with, or 0. Generational ZGC
     * keeps the colour of the nmethod's oops there. */
    uint32_t (*find_entry_guard)(const hs_address_space *memory, hs_address frame_complete);

    /* These two leave the emulator as it was on entering the method, with the return to be made. */
    void (*remove_compiled_frame)(hs_emulator *emulator, uint64_t frame_size);
    /* From HS_REACHED_NEW_FRAME. */
    void (*undo_frame_start)(hs_emulator *emulator, const hs_interpreter_layout *interpreter);
    /* If the interpreter has set the frame pointer but not yet filled the fixed slots, gives the
     * pc, sp and fp of the sender. */
    bool (*find_sender_of_new_frame)(const hs_emulator *emulator,
                                     const hs_interpreter_layout *interpreter,
                                     hs_registers *sender);

    /* Generational ZGC. */
    struct {
        uint64_t inverted_bits; /* of a colour: the remapped bits that are clear when they hold */
        /* How far left an address is shifted in a pointer. One of the remapped bits holds. */
        unsigned (*address_shift)(uint64_t remapped_bits);
        /* The offset of ZStackWatermark::_old_watermarks. They follow a mutex of the C library. */
        uint64_t old_watermarks;
    } z;
} hs_hotspot_cpu;

/* The address that lies a number of words, perhaps a negative one, from `base`. */
static inline hs_address hs_words_from(hs_address base, int words)
{
    return base + 8 * (uint64_t)(int64_t)words;
}

static inline const hs_interpreter_layout *hs_interpreter_of(const hs_hotspot_cpu *cpu, int release)
{
    const hs_interpreter_layout *layout = cpu->interpreters;
    while (layout->first_release > 0 && layout->first_release > release)
        layout++;
    return layout;
}

#endif
