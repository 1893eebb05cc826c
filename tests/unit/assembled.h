/* Code that is assembled by hand, with a stack and an emulator to run it on. */
#ifndef TESTS_UNIT_ASSEMBLED_H
#define TESTS_UNIT_ASSEMBLED_H

#include "arch/lookahead.h"

/* Every word of the stack holds its own address plus MARK, so a value tells where it came from. */
enum { CODE = 0x10000, CODE_SIZE = 512, STACK = 0x70000, STACK_SIZE = 0x10000, MARK = 0x7000000 };
enum { SP = STACK + 0x8008, FP = SP + 0x40 };

extern size_t code_size;
extern hs_address safepoint; /* the address of the one instruction that is one */
extern hs_emulator emulator;

/* These two set the emulator up afresh, with only sp and the frame pointer known. */
void assemble(const char *processor, const void *bytes, size_t size);
void stop_at(size_t offset);
hs_landmark look_ahead(hs_region_kind kind);
void assert_reaches_nothing(hs_region_kind kind);

#endif
