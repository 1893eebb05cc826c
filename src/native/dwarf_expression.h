/* The DWARF expressions that call-frame information is made of. libdw only parses them. */
#ifndef HS_NATIVE_DWARF_EXPRESSION_H
#define HS_NATIVE_DWARF_EXPRESSION_H

#include "access/memory.h"

#include <elfutils/libdw.h>

/* What an expression can refer to. */
typedef struct {
    hs_memory *memory;
    const hs_registers *registers; /* 0 where a value is not known */
    hs_address frame_address;      /* the CFA */
} hs_dwarf_frame;

/* False if it needs what is not known, or has an operation that unwind rules have no use for. */
bool hs_evaluate_dwarf(const hs_dwarf_frame *frame, const Dwarf_Op *steps, size_t count,
                       uint64_t *result);
/* The same for the rule of a register, which gives either its value or where that is stored. */
bool hs_evaluate_dwarf_location(const hs_dwarf_frame *frame, const Dwarf_Op *steps, size_t count,
                                uint64_t *value);

#endif
