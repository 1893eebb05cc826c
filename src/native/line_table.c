/* DWARF 5, section 6.2: a table is a header and a program, whose opcodes change a few registers and
 * emit rows of them. Only the address register is followed here. Versions 2 to 4 are alike. */
#include "native/line_table.h"

#include "base/cursor.h"

#include <dwarf.h>

#define LAST_OPCODE 255
/* A table seldom describes more bytes of code than this for each byte of its own. */
#define USUAL_REACH 8

typedef struct {
    uint64_t instruction_size;
    unsigned line_range, opcode_base;
    const uint8_t *operand_counts; /* from opcode 1 on */
} table_header;

typedef struct {
    hs_line_request *requests;
    size_t count, open_count;
    bool is_hasty; /* it leaves a table that does not start near a request */
} search;

static inline uint64_t read_leb128(hs_cursor *cursor)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;
    do {
        byte = hs_cursor_unsigned(cursor, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
        shift += 7;
    } while (byte & 0x80);
    return value;
}

/* `cursor` stands after the table's length, and is left at its program. */
static bool read_header(hs_cursor *cursor, size_t offset_size, table_header *header)
{
    uint64_t version = hs_cursor_unsigned(cursor, 2);
    hs_cursor_bytes(cursor, version >= 5 ? 2 : 0); /* the sizes of an address and of a segment */
    uint64_t header_length = hs_cursor_unsigned(cursor, offset_size);
    hs_cursor fields = *cursor;
    hs_cursor_bytes(cursor, header_length);
    fields.size = cursor->position;
    header->instruction_size = hs_cursor_unsigned(&fields, 1);
    uint64_t operations_per_instruction = version >= 4 ? hs_cursor_unsigned(&fields, 1) : 1;
    hs_cursor_bytes(&fields, 2); /* default_is_stmt and line_base */
    header->line_range = (unsigned)hs_cursor_unsigned(&fields, 1);
    header->opcode_base = (unsigned)hs_cursor_unsigned(&fields, 1);
    header->operand_counts = hs_cursor_bytes(&fields, (size_t)header->opcode_base - 1);
    return !cursor->failed && !fields.failed && version >= 2 && version <= 5 &&
           operations_per_instruction == 1 && header->line_range;
}

static inline uint64_t special_advance(const table_header *header, unsigned opcode)
{
    return header->instruction_size * ((opcode - header->opcode_base) / header->line_range);
}

/* Gives how far it moves the address. */
static inline uint64_t run_standard(hs_cursor *program, const table_header *header, unsigned opcode)
{
    switch (opcode) {
    case DW_LNS_advance_pc:
        return header->instruction_size * read_leb128(program);
    case DW_LNS_const_add_pc:
        return special_advance(header, LAST_OPCODE);
    case DW_LNS_fixed_advance_pc:
        return hs_cursor_unsigned(program, 2);
    default:
        for (unsigned i = 0; i < header->operand_counts[opcode - 1]; i++)
            read_leb128(program);
        return 0;
    }
}

/* The first request at or above `address`. */
static size_t first_request_from(const search *state, uint64_t address)
{
    size_t low = 0;
    for (size_t high = state->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (state->requests[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_request_near(const search *state, uint64_t start, uint64_t reach)
{
    size_t first = first_request_from(state, start);
    return first < state->count && state->requests[first].address - start < reach;
}

static void claim_requests(search *state, uint64_t start, uint64_t end, uint64_t table)
{
    if (!start) /* a linker leaves the lines of a function that it has dropped there */
        return;
    for (size_t i = first_request_from(state, start);
         i < state->count && state->requests[i].address < end; i++)
        if (state->requests[i].table == HS_NO_LINE_TABLE) {
            state->requests[i].table = table;
            state->open_count--;
        }
}

/* A sequence is a run of rows for adjacent code. Its last row marks its end. */
static bool run_program(search *state, const table_header *header, hs_cursor program,
                        uint64_t table)
{
    uint64_t address = 0, start = UINT64_MAX;
    bool may_leave = state->is_hasty;
    while (program.position < program.size && !program.failed) {
        unsigned opcode = (unsigned)hs_cursor_unsigned(&program, 1);
        if (opcode >= header->opcode_base || opcode == DW_LNS_copy) {
            address += opcode >= header->opcode_base ? special_advance(header, opcode) : 0;
            start = address < start ? address : start;
            continue;
        }
        if (opcode) {
            address += run_standard(&program, header, opcode);
            continue;
        }
        size_t length = read_leb128(&program);
        const uint8_t *bytes = hs_cursor_bytes(&program, length);
        hs_cursor operands = hs_cursor_at(bytes, bytes ? length : 0, 0);
        uint64_t extended = hs_cursor_unsigned(&operands, 1);
        if (extended == DW_LNE_end_sequence) {
            claim_requests(state, start, address, table);
            address = 0;
            start = UINT64_MAX;
        } else if (extended == DW_LNE_set_address) {
            if (length - 1 > sizeof address)
                return false;
            address = hs_cursor_unsigned(&operands, length - 1);
            if (may_leave && !has_request_near(state, address, USUAL_REACH * program.size))
                return true;
            may_leave = false;
        }
    }
    return !program.failed;
}

static bool search_tables(search *state, hs_cursor section)
{
    while (state->open_count && section.position < section.size) {
        size_t table = section.position, offset_size = 4;
        uint64_t length = hs_cursor_unsigned(&section, offset_size);
        if (length == DWARF3_LENGTH_64_BIT)
            length = hs_cursor_unsigned(&section, offset_size = 8);
        const uint8_t *bytes = hs_cursor_bytes(&section, length);
        hs_cursor cursor = hs_cursor_at(bytes, length, 0);
        table_header header;
        if (!bytes || !read_header(&cursor, offset_size, &header) ||
            !run_program(state, &header, cursor, table))
            return false;
    }
    return true;
}

/* Most of a table's code lies just above its first address, so a second pass is seldom needed. */
bool hs_find_line_tables(const uint8_t *section, size_t size, hs_line_request *requests,
                         size_t count)
{
    search state = {requests, count, count, true};
    for (size_t i = 0; i < count; i++)
        requests[i].table = HS_NO_LINE_TABLE;
    if (!search_tables(&state, hs_cursor_at(section, size, 0)))
        return false;
    state.is_hasty = false;
    return search_tables(&state, hs_cursor_at(section, size, 0));
}
