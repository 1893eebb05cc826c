#include "arch/x86_64/decode_x86_64.h"

#include "base/cursor.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

typedef struct {
    hs_cursor bytes;
    unsigned rex, map;
    bool short_operand, short_address, is_vector;
} decoder;

static unsigned next_byte(decoder *state)
{
    return (unsigned)hs_cursor_unsigned(&state->bytes, 1);
}

static bool within(unsigned value, unsigned first, unsigned last)
{
    return value >= first && value <= last;
}

static bool is_legacy_prefix(unsigned byte)
{
    return (byte & 0xe7) == 0x26 || within(byte, 0x64, 0x67) || byte == 0xf0 || byte == 0xf2 ||
           byte == 0xf3;
}

/* VEX and EVEX store the REX bits inverted. */
static unsigned read_vector_prefix(decoder *state, unsigned first)
{
    unsigned bits = next_byte(state);
    state->is_vector = true;
    state->map = first == 0xc5 ? 1 : bits & (first == 0x62 ? 7 : 31);
    state->rex = ~bits >> 5 & (first == 0xc5 ? REX_R : 7);
    hs_cursor_bytes(&state->bytes, first == 0xc5 ? 0 : first == 0xc4 ? 1 : 2);
    return next_byte(state);
}

static unsigned read_opcode(decoder *state)
{
    unsigned byte = next_byte(state);
    for (; is_legacy_prefix(byte) || (byte & 0xf0) == 0x40; byte = next_byte(state)) {
        state->short_operand |= byte == 0x66;
        state->short_address |= byte == 0x67;
        state->rex = (byte & 0xf0) == 0x40 ? byte : 0;
    }
    if (byte == 0xc4 || byte == 0xc5 || byte == 0x62)
        return read_vector_prefix(state, byte);
    if (byte != 0x0f)
        return byte;
    byte = next_byte(state);
    state->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
    return state->map == 1 ? byte : next_byte(state);
}

static bool has_modrm(const decoder *state, unsigned op)
{
    if (state->map == 0)
        return (op < 0x40 && (op & 7) < 4) || op == 0x63 || op == 0x69 || op == 0x6b ||
               within(op, 0x80, 0x8f) || within(op, 0xc0, 0xc1) || within(op, 0xc6, 0xc7) ||
               within(op, 0xd0, 0xd3) || within(op, 0xd8, 0xdf) || (op & 0xf6) == 0xf6;
    if (state->map > 1 || state->is_vector)
        return state->map > 1 || op != 0x77;
    return !(within(op, 0x05, 0x0b) || op == 0x0e || within(op, 0x30, 0x37) || op == 0x77 ||
             within(op, 0x80, 0x8f) || within(op, 0xa0, 0xa2) || within(op, 0xa8, 0xaa) ||
             within(op, 0xc8, 0xcf));
}

static size_t immediate_size(const decoder *state, unsigned op, int reg)
{
    size_t full = state->short_operand && !(state->rex & REX_W) ? 2 : 4;
    if (state->map == 1 && within(op, 0x80, 0x8f))
        return 4;
    if (state->map == 1)
        return within(op, 0x70, 0x73) || op == 0xa4 || op == 0xac || op == 0xba || op == 0xc2 ||
               within(op, 0xc4, 0xc6);
    if (state->map)
        return state->map == 3;
    if (op < 0x40)
        return (op & 7) == 4 ? 1 : (op & 7) == 5 ? full : 0;
    if (op == 0xf6 || op == 0xf7)
        return (reg & 7) >= 2 ? 0 : op == 0xf6 ? 1 : full;
    if (within(op, 0xa0, 0xa3))
        return state->short_address ? 4 : 8;
    if (within(op, 0xb8, 0xbf))
        return state->rex & REX_W ? 8 : full;
    if (op == 0x68 || op == 0x69 || op == 0x81 || op == 0xa9 || op == 0xc7)
        return full;
    if (op == 0xe8 || op == 0xe9)
        return 4;
    if (op == 0xc2 || op == 0xca || op == 0xc8)
        return op == 0xc8 ? 3 : 2;
    return within(op, 0x6a, 0x6b) || within(op, 0x70, 0x80) || op == 0x83 || op == 0xa8 ||
           within(op, 0xb0, 0xb7) || within(op, 0xc0, 0xc1) || op == 0xc6 || op == 0xcd ||
           within(op, 0xe0, 0xe7) || op == 0xeb;
}

static int register_number(const decoder *state, unsigned low_bits, unsigned extension)
{
    return (int)((low_bits & 7) | (state->rex & extension ? 8 : 0));
}

static void read_operands(decoder *state, hs_instruction *instruction)
{
    unsigned modrm = next_byte(state), mode = modrm >> 6, base = modrm & 7;
    instruction->reg = register_number(state, modrm >> 3, REX_R);
    if (mode == 3) {
        instruction->rm = register_number(state, base, REX_B);
        return;
    }
    instruction->has_memory = true;
    instruction->is_pc_relative = mode == 0 && base == 5;
    if (base == 4) {
        unsigned sib = next_byte(state);
        instruction->has_index = register_number(state, sib >> 3, REX_X) != 4;
        base = sib & 7;
    }
    bool has_base = mode != 0 || base != 5;
    instruction->base = has_base ? register_number(state, base, REX_B) : HS_NO_REGISTER;
    instruction->displacement = hs_cursor_signed(&state->bytes, mode == 1                ? 1
                                                                : mode == 2 || !has_base ? 4
                                                                                         : 0);
}

bool hs_decode(const uint8_t *bytes, size_t size, hs_instruction *instruction)
{
    decoder state = {.bytes = hs_cursor_at(
                         bytes, size < HS_LONGEST_INSTRUCTION ? size : HS_LONGEST_INSTRUCTION, 0)};
    unsigned op = read_opcode(&state);
    *instruction = (hs_instruction){
        .opcode = op + (state.is_vector || state.map > 1 ? HS_MAP_OTHER
                        : state.map                      ? HS_MAP_0F
                                                         : 0U),
        .is_wide = state.rex & REX_W,
        .reg = register_number(&state, op, REX_B),
        .rm = HS_NO_REGISTER,
        .base = HS_NO_REGISTER,
    };
    if (has_modrm(&state, op))
        read_operands(&state, instruction);
    instruction->immediate =
        hs_cursor_signed(&state.bytes, immediate_size(&state, op, instruction->reg));
    instruction->length = state.bytes.position;
    return !state.bytes.failed && instruction->opcode != 0xd5; /* APX has registers that we lack */
}
