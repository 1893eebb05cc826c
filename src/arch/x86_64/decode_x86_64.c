/* An instruction is: prefixes, an opcode, ModRM, SIB, a displacement and an immediate. All but the
 * opcode may be missing, and the opcode tells which are. The numbers below are ranges of the opcode
 * maps, with the instructions that lie in them. */
#include "arch/x86_64/decode_x86_64.h"

#include "base/cursor.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, REX = 0x40 };

enum {
    ESCAPE = 0x0f,
    ESCAPE_38 = 0x38,
    ESCAPE_3A = 0x3a,
    EVEX = 0x62,
    OPERAND_SIZE = 0x66,
    ADDRESS_SIZE = 0x67,
    VEX3 = 0xc4,
    VEX2 = 0xc5,
    REX2 = 0xd5,
};

/* The opcode maps, numbered as VEX numbers them. */
enum { ONE_BYTE_MAP, MAP_0F, MAP_0F38, MAP_0F3A };

/* The top two bits of a ModRM byte, and the values of its other fields that name no register. */
enum { NO_DISPLACEMENT, DISPLACEMENT_8, DISPLACEMENT_32, REGISTER_OPERAND };
enum { SIB_FOLLOWS = 4, NO_INDEX = 4, NO_BASE = 5 };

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
    return (byte & 0xe7) == 0x26 ||                      /* es, cs, ss, ds */
           within(byte, 0x64, ADDRESS_SIZE) ||           /* fs, gs, and the two sizes */
           byte == 0xf0 || byte == 0xf2 || byte == 0xf3; /* lock, repne, rep */
}

static bool is_rex(unsigned byte)
{
    return (byte & 0xf0) == REX;
}

/* VEX and EVEX store the REX bits inverted, at the top of their second byte. Gives the opcode. */
static unsigned read_vector_prefix(decoder *state, unsigned first)
{
    unsigned bits = next_byte(state), rex = ~bits >> 5;
    state->is_vector = true;
    if (first == VEX2) {
        state->map = MAP_0F;
        state->rex = rex & REX_R;
    } else {
        state->map = bits & (first == EVEX ? 7 : 31);
        state->rex = rex & (REX_R | REX_X | REX_B);
        hs_cursor_bytes(&state->bytes, first == EVEX ? 2 : 1);
    }
    return next_byte(state);
}

static unsigned read_opcode(decoder *state)
{
    unsigned byte = next_byte(state);
    for (; is_legacy_prefix(byte) || is_rex(byte); byte = next_byte(state)) {
        state->short_operand |= byte == OPERAND_SIZE;
        state->short_address |= byte == ADDRESS_SIZE;
        state->rex = is_rex(byte) ? byte : 0; /* it counts only as the last prefix */
    }
    if (byte == VEX2 || byte == VEX3 || byte == EVEX)
        return read_vector_prefix(state, byte);
    if (byte != ESCAPE)
        return byte;
    byte = next_byte(state);
    if (byte != ESCAPE_38 && byte != ESCAPE_3A) {
        state->map = MAP_0F;
        return byte;
    }
    state->map = byte == ESCAPE_38 ? MAP_0F38 : MAP_0F3A;
    return next_byte(state);
}

static bool has_modrm(const decoder *state, unsigned op)
{
    if (state->map == ONE_BYTE_MAP)
        return (op < 0x40 && (op & 7) < 4) ||            /* add, or, adc, sbb, and, sub, xor, cmp */
               op == 0x63 || op == 0x69 || op == 0x6b || /* movsxd, imul */
               within(op, 0x80, 0x8f) ||                 /* arithmetic, test, xchg, mov, lea, pop */
               within(op, 0xc0, 0xc1) || within(op, 0xd0, 0xd3) || /* shifts */
               within(op, 0xc6, 0xc7) ||                           /* mov of a constant */
               within(op, 0xd8, 0xdf) ||                           /* x87 */
               (op & 0xf6) == 0xf6;                                /* groups 3, 4 and 5 */
    if (state->map != MAP_0F)
        return true;
    if (op == 0x77) /* emms, vzeroupper */
        return false;
    return state->is_vector ||
           !(within(op, 0x05, 0x0b) || op == 0x0e || /* syscall ... ud2; femms */
             within(op, 0x30, 0x37) ||               /* rdtsc and its like */
             within(op, 0x80, 0x8f) ||               /* jcc */
             within(op, 0xa0, 0xa2) ||               /* push, pop fs; cpuid */
             within(op, 0xa8, 0xaa) ||               /* push, pop gs; rsm */
             within(op, 0xc8, 0xcf));                /* bswap */
}

static size_t immediate_size_after_0f(unsigned op)
{
    if (within(op, 0x80, 0x8f)) /* jcc */
        return 4;
    return within(op, 0x70, 0x73) ||                 /* shuffles and shifts of vectors */
           op == 0xa4 || op == 0xac || op == 0xba || /* shld, shrd, bit tests */
           op == 0xc2 || within(op, 0xc4, 0xc6);     /* cmpps, pinsrw, pextrw, shufps */
}

static bool has_immediate_byte(unsigned op)
{
    return (op < 0x40 && (op & 7) == 4) || op == 0xa8 || /* arithmetic and test, on al */
           within(op, 0x6a, 0x6b) ||                     /* push, imul */
           within(op, 0x70, 0x7f) || op == 0xeb ||       /* jcc, jmp */
           op == 0x80 || op == 0x83 ||                   /* arithmetic */
           within(op, 0xb0, 0xb7) || op == 0xc6 ||       /* mov */
           within(op, 0xc0, 0xc1) ||                     /* shifts */
           op == 0xcd || within(op, 0xe0, 0xe7);         /* int; loop, jrcxz, in, out */
}

static size_t immediate_size(const decoder *state, unsigned op, int reg)
{
    if (state->map == MAP_0F)
        return immediate_size_after_0f(op);
    if (state->map != ONE_BYTE_MAP)
        return state->map == MAP_0F3A;
    size_t full = state->short_operand && !(state->rex & REX_W) ? 2 : 4;
    if ((op == 0xf6 || op == 0xf7) && (reg & 7) < 2) /* test; the rest of group 3 has none */
        return op == 0xf6 ? 1 : full;
    if (within(op, 0xa0, 0xa3)) /* mov with an absolute address */
        return state->short_address ? 4 : 8;
    if (within(op, 0xb8, 0xbf)) /* mov to a register */
        return state->rex & REX_W ? 8 : full;
    if ((op < 0x40 && (op & 7) == 5) || op == 0xa9 ||         /* arithmetic and test, on eax */
        op == 0x68 || op == 0x69 || op == 0x81 || op == 0xc7) /* push, imul, arithmetic, mov */
        return full;
    if (op == 0xe8 || op == 0xe9) /* call, jmp */
        return 4;
    if (op == 0xc2 || op == 0xca) /* ret that drops arguments */
        return 2;
    if (op == 0xc8) /* enter */
        return 3;
    return has_immediate_byte(op);
}

static int register_number(const decoder *state, unsigned low_bits, unsigned extension)
{
    return (int)((low_bits & 7) | (state->rex & extension ? 8 : 0));
}

static void read_operands(decoder *state, hs_x86_instruction *instruction)
{
    unsigned modrm = next_byte(state), mode = modrm >> 6, base = modrm & 7;
    instruction->reg = register_number(state, modrm >> 3, REX_R);
    if (mode == REGISTER_OPERAND) {
        instruction->rm = register_number(state, base, REX_B);
        return;
    }
    instruction->has_memory = true;
    instruction->is_pc_relative = mode == NO_DISPLACEMENT && base == NO_BASE;
    if (base == SIB_FOLLOWS) {
        unsigned sib = next_byte(state);
        instruction->has_index = register_number(state, sib >> 3, REX_X) != NO_INDEX;
        base = sib & 7;
    }
    bool has_base = mode != NO_DISPLACEMENT || base != NO_BASE;
    instruction->base = has_base ? register_number(state, base, REX_B) : HS_NO_REGISTER;
    if (mode == DISPLACEMENT_8)
        instruction->displacement = hs_cursor_signed(&state->bytes, 1);
    else if (mode == DISPLACEMENT_32 || !has_base)
        instruction->displacement = hs_cursor_signed(&state->bytes, 4);
}

static unsigned map_offset(const decoder *state)
{
    if (state->is_vector || state->map > MAP_0F)
        return HS_X86_MAP_OTHER;
    return state->map == MAP_0F ? HS_X86_MAP_0F : 0;
}

bool hs_x86_decode(const uint8_t *bytes, size_t size, hs_x86_instruction *instruction)
{
    decoder state = {
        .bytes = hs_cursor_at(bytes, size < HS_X86_LENGTH_LIMIT ? size : HS_X86_LENGTH_LIMIT, 0)};
    unsigned op = read_opcode(&state);
    *instruction = (hs_x86_instruction){
        .opcode = op + map_offset(&state),
        .is_wide = state.rex & REX_W,
        .reg = register_number(&state, op, REX_B),
        .rm = HS_NO_REGISTER,
        .base = HS_NO_REGISTER,
    };
    if (has_modrm(&state, op))
        read_operands(&state, instruction);
    size_t immediate = immediate_size(&state, op, instruction->reg);
    if (immediate) /* most have none, and a copy of a varying size is slow */
        instruction->immediate = hs_cursor_signed(&state.bytes, immediate);
    instruction->length = state.bytes.position;
    return !state.bytes.failed && instruction->opcode != REX2; /* APX has registers that we lack */
}
