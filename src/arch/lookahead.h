/* Finding out where a stopped thread's frame is, by following its code onwards.
 *
 * Whichever way its branches go, code must reach a return or a safepoint with the stack in order.
 * So one path to either shows where the return address is, with no guess about prologues. */
#ifndef HS_ARCH_LOOKAHEAD_H
#define HS_ARCH_LOOKAHEAD_H

#include "arch/emulator.h"

typedef enum {
    HS_REACHED_NOTHING,
    HS_REACHED_RETURN,        /* taken: the pc is the return address */
    HS_REACHED_SIGNAL_RETURN, /* taken: the registers are those of the interrupted code */
    HS_REACHED_SAFEPOINT,     /* the frame is complete */
    HS_REACHED_JUMP_OUT,      /* taken: the pc is outside the region */
    HS_REACHED_COMPUTED_JUMP, /* taken: the pc is its target, if known */
    HS_REACHED_NEW_FRAME,     /* not taken: an interpreter is about to set the frame pointer */
    HS_REACHED_FRAME_ACCESS,  /* not taken: an interpreter uses the frame pointer as it was */
} hs_landmark;

typedef enum {
    HS_REGION_NATIVE,    /* it may have PLT entries, and return from signals */
    HS_REGION_GENERATED, /* one compiled method or stub */
    HS_REGION_INTERPRETER,
} hs_region_kind;

/* The code that a search stays within. */
typedef struct {
    hs_region_kind kind;
    bool (*contains)(void *context, hs_address pc);
    /* Whether the frame is known to be complete at the instruction at `pc`. May be NULL. */
    bool (*is_safepoint)(void *context, hs_address pc, const hs_instruction *instruction);
    void *context;
} hs_code_region;

/* Moves `emulator` on to a landmark, or leaves it as it is. */
hs_landmark hs_look_ahead(const hs_code_region *region, hs_emulator *emulator);

/* Whether `pc` can be a return address. */
static inline bool hs_follows_call(const hs_emulator *emulator, hs_address pc)
{
    return emulator->arch->ends_with_call(hs_peek(&emulator->memory, pc - 8, 8));
}

#endif
