/* A method's instructions, as far as they use its slots or leave their order. */
#ifndef HS_HOTSPOT_CODE_BYTECODES_H
#define HS_HOTSPOT_CODE_BYTECODES_H

#include "hotspot/code/method_tables.h"

typedef enum {
    HS_SLOT_INT, /* also a boolean, a byte, a char or a short */
    HS_SLOT_LONG,
    HS_SLOT_FLOAT,
    HS_SLOT_DOUBLE,
    HS_SLOT_REFERENCE,
    HS_SLOT_TYPE_COUNT,
    HS_SLOT_UNSURE = HS_SLOT_TYPE_COUNT
} hs_slot_type;

static inline bool hs_is_two_slots(hs_slot_type type)
{
    return type == HS_SLOT_LONG || type == HS_SLOT_DOUBLE;
}

typedef struct {
    const uint8_t *bytes;
    uint32_t size, slot_count;
    unsigned fast_aload_0; /* the VM's opcode for it */
    hs_handlers handlers;
} hs_bytecodes;

typedef struct {
    uint32_t bci, length;
    unsigned opcode;    /* as javac wrote it, or one of the same form */
    bool loads, stores; /* the slot, as that type */
    uint32_t slot;
    hs_slot_type type;
    uint32_t target_count;
    bool falls_through;
    bool is_subroutine; /* jsr or ret, which only very old classes have */
} hs_bytecode;

bool hs_read_bytecodes(hs_reader *reader, const hs_method *method, hs_arena *arena,
                       hs_bytecodes *code);
/* False unless a whole instruction is there, and any slot that it uses exists. */
bool hs_decode_bytecode(const hs_bytecodes *code, uint32_t bci, hs_bytecode *instruction);
uint32_t hs_branch_target(const hs_bytecodes *code, const hs_bytecode *instruction, uint32_t index);

#endif
