/* Finding out where a stopped thread's frame is, by following its code onwards.
 *
 * Whichever way its branches go, code must reach a return or a safepoint with the stack in order.
 * So one path to either shows where the return address is, with no guess about prologues. */
#ifndef HS_ARCH_X86_64_LOOKAHEAD_X86_64_H
#define HS_ARCH_X86_64_LOOKAHEAD_X86_64_H

#include "arch/x86_64/machine_x86_64.h"
#include "hotspot/code/code_cache.h"

typedef enum {
    HS_REACHED_NOTHING,
    HS_REACHED_RETURN,        /* taken: the pc is the return address */
    HS_REACHED_SIGNAL_RETURN, /* taken: the registers are those of the interrupted code */
    HS_REACHED_SAFEPOINT,     /* the compiled frame is complete */
    HS_REACHED_JUMP_OUT,      /* to another blob */
    HS_REACHED_COMPUTED_JUMP, /* the pc is its target, if known */
    HS_REACHED_NEW_FRAME,     /* the interpreter has pushed rbp */
    HS_REACHED_FRAME_ACCESS,  /* the interpreter uses rbp as it was */
} hs_landmark;

/* Moves `machine` on to a landmark. `blob` is NULL in native code. */
hs_landmark hs_look_ahead(hs_reader *reader, const hs_blob *blob, hs_machine *machine);
bool hs_follows_call(hs_vm *vm, hs_address pc);
/* Whether `pc` is in the code that a signal handler returns to. */
bool hs_is_signal_return(hs_vm *vm, hs_address pc);
/* For code with no unwind rules: whether a system call has just given it 0, as clone does. */
bool hs_is_newborn(hs_vm *vm, const hs_machine *machine);

#endif
