#include "hotspot/code/bytecodes.h"

#include "hotspot/code/method_tables.h"

#define BREAKPOINT_LIMIT 4096

/* The Java Virtual Machine Specification, chapter 6. Loads and stores come in the order of
 * hs_slot_type, and those that imply their slot in fours. */
enum {
    ILOAD = 21,
    ALOAD = 25,
    ILOAD_0 = 26,
    ALOAD_0 = 42,
    ALOAD_3 = 45,
    ISTORE = 54,
    ASTORE = 58,
    ISTORE_0 = 59,
    ASTORE_3 = 78,
    IINC = 132,
    IFEQ = 153,
    GOTO = 167,
    JSR = 168,
    RET = 169,
    TABLESWITCH = 170,
    LOOKUPSWITCH = 171,
    RETURN = 177,
    GETFIELD = 180,
    INVOKEVIRTUAL = 182,
    ATHROW = 191,
    WIDE = 196,
    IFNULL = 198,
    IFNONNULL = 199,
    GOTO_W = 200,
    JSR_W = 201,
    BREAKPOINT = 202,
    LDC = 18,
    LDC_W = 19,
};

/* Each run of opcodes up to `last` has one length. */
static const struct {
    uint8_t last, length;
} lengths[] = {{15, 1},  {16, 2},  {17, 3},  {18, 2},  {20, 3},  {25, 2},  {53, 1},
               {58, 2},  {131, 1}, {132, 3}, {152, 1}, {168, 3}, {169, 2}, {177, 1},
               {184, 3}, {186, 5}, {187, 3}, {188, 2}, {189, 3}, {191, 1}, {193, 3},
               {195, 1}, {197, 4}, {199, 3}, {201, 5}};

/* bytecodes.hpp: the interpreter rewrites instructions to faster ones, in place. After those for
 * fields come these, each of which stands for one as long as the original. One that fuses two
 * instructions leaves the second as it was. */
static const uint8_t rewritten[] = {
    ALOAD_0,       ALOAD_0,      ALOAD_0,      ALOAD_0, /* fast_aload_0, and fast_?access_0 */
    ILOAD,         ILOAD,        ILOAD,                 /* fast_iload, _iload2, _icaload */
    INVOKEVIRTUAL, LOOKUPSWITCH, LOOKUPSWITCH, LDC,     LDC_W, RETURN,
    INVOKEVIRTUAL, GETFIELD,     GETFIELD,     ALOAD_0, ILOAD, /* invokehandle, and nofast_... */
};

static unsigned original_opcode(const hs_bytecodes *code, unsigned opcode)
{
    if (opcode <= BREAKPOINT)
        return opcode;
    if (opcode < code->fast_aload_0)
        return GETFIELD;
    unsigned index = opcode - code->fast_aload_0;
    return index < HS_COUNT(rewritten) ? rewritten[index] : BREAKPOINT;
}

/* Big-endian, and 0 beyond the code. */
static uint32_t operand(const hs_bytecodes *code, uint32_t at, unsigned size)
{
    uint32_t value = 0;
    for (uint32_t i = at; i < at + size && at + size <= code->size; i++)
        value = value << 8 | code->bytes[i];
    return value;
}

static void decode_slot_access(const hs_bytecodes *code, bool is_wide, hs_bytecode *out)
{
    unsigned opcode = out->opcode;
    out->loads = (opcode >= ILOAD && opcode <= ALOAD_3) || opcode == IINC;
    out->stores = (opcode >= ISTORE && opcode <= ASTORE_3) || opcode == IINC;
    if (!out->loads && !out->stores)
        return;
    unsigned index = opcode == IINC ? 0 : opcode - (out->loads ? ILOAD : ISTORE);
    if (index <= ALOAD - ILOAD) {
        out->type = (hs_slot_type)index;
        out->slot = operand(code, out->bci + 1 + is_wide, is_wide ? 2 : 1);
    } else {
        out->type = (hs_slot_type)((index - (ILOAD_0 - ILOAD)) / 4);
        out->slot = (index - (ILOAD_0 - ILOAD)) % 4;
    }
}

/* After padding to four bytes come the default offset; and then two bounds and an offset for each
 * case, or a count and a pair for each. */
static uint32_t switch_operands(const hs_bytecode *instruction)
{
    return (instruction->bci + 4) & ~UINT32_C(3);
}

static bool decode_switch(const hs_bytecodes *code, hs_bytecode *out)
{
    uint32_t at = switch_operands(out), first = operand(code, at + 4, 4);
    bool is_table = out->opcode == TABLESWITCH;
    uint32_t cases = is_table ? operand(code, at + 8, 4) - first + 1 : first;
    out->target_count = cases + 1;
    out->length = at - out->bci + (is_table ? 12 + 4 * cases : 8 + 8 * cases);
    return cases < code->size;
}

bool hs_decode_bytecode(const hs_bytecodes *code, uint32_t bci, hs_bytecode *out)
{
    if (bci >= code->size)
        return false;
    bool is_wide = code->bytes[bci] == WIDE;
    unsigned opcode = original_opcode(code, operand(code, bci + is_wide, 1));
    if (opcode > JSR_W)
        return false;
    size_t run = 0;
    while (lengths[run].last < opcode)
        run++;
    *out = (hs_bytecode){.bci = bci,
                         .opcode = opcode,
                         .length = (is_wide ? 2U : 1U) * lengths[run].length,
                         .target_count = (opcode >= IFEQ && opcode <= JSR) || opcode >= IFNULL,
                         .falls_through = (opcode < GOTO || opcode > RETURN) && opcode != ATHROW &&
                                          opcode < GOTO_W,
                         .is_subroutine = opcode == JSR || opcode == JSR_W || opcode == RET};
    decode_slot_access(code, is_wide, out);
    if ((opcode == TABLESWITCH || opcode == LOOKUPSWITCH) && !decode_switch(code, out))
        return false;
    return out->length <= code->size - bci &&
           (!(out->loads || out->stores) ||
            out->slot + hs_is_two_slots(out->type) < code->slot_count);
}

uint32_t hs_branch_target(const hs_bytecodes *code, const hs_bytecode *instruction, uint32_t index)
{
    uint32_t bci = instruction->bci;
    if (instruction->opcode == TABLESWITCH || instruction->opcode == LOOKUPSWITCH) {
        uint32_t step = instruction->opcode == TABLESWITCH ? 4 : 8;
        uint32_t at = switch_operands(instruction) + (index ? 12 + step * (index - 1) : 0);
        return bci + operand(code, at, 4);
    }
    unsigned size = instruction->length - 1;
    return bci + (uint32_t)hs_sign_extend(operand(code, bci + 1, size), size);
}

/* A debugger's breakpoint takes the place of an opcode, which the class keeps. */
static void undo_breakpoints(hs_reader *reader, const hs_method *method, uint8_t *bytes)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->breakpoints;
    hs_address const_method = hs_const_method_of(reader, method);
    hs_address next = rows->missing ? 0 : hs_get(vm, method->holder->address, rows->first);
    for (int i = 0; next && i < BREAKPOINT_LIMIT; i++, next = hs_get(vm, next, rows->next)) {
        uint64_t bci = hs_get(vm, next, rows->bci);
        if (bci < method->code_size && bytes[bci] == BREAKPOINT &&
            hs_get(vm, next, rows->name_index) ==
                hs_get(vm, const_method, reader->layout->const_method_name_index) &&
            hs_get(vm, next, rows->signature_index) ==
                hs_get(vm, const_method, reader->layout->locals.signature_index))
            bytes[bci] = (uint8_t)hs_get(vm, next, rows->original);
    }
}

bool hs_read_bytecodes(hs_reader *reader, const hs_method *method, hs_arena *arena,
                       hs_bytecodes *code)
{
    hs_vm *vm = reader->vm;
    uint64_t faults = vm->memory.faults;
    uint16_t size = (uint16_t)method->code_size;
    uint8_t *bytes = hs_arena_array(arena, (size_t)size + 1, 1);
    if (!bytes || size != method->code_size ||
        !hs_memory_read(&vm->memory, method->code, bytes, size))
        return false;
    if (memchr(bytes, BREAKPOINT, size))
        undo_breakpoints(reader, method, bytes);
    *code = (hs_bytecodes){.bytes = bytes,
                           .size = size,
                           .slot_count = hs_slot_count(reader, method),
                           .fast_aload_0 = vm->unlisted.fast_aload_0,
                           .handlers = hs_read_handlers(reader, method, arena)};
    return vm->memory.faults == faults && !arena->failed;
}
