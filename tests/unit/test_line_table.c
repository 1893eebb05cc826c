/* Finding the line table of an address, in made-up tables of every version. */
#include "unit.h"

#include "base/buffer.h"
#include "native/line_table.h"

#include <dwarf.h>
#include <stdlib.h>

#define SEQUENCE_COUNT 40
#define SLOT_SIZE ((uint64_t)1 << 20) /* each sequence lies in one of its own */
#define LINE_RANGE 14
#define OPCODE_BASE 13

typedef struct {
    uint64_t start, end, table;
} sequence;

typedef struct {
    hs_buffer section;
    hs_line_request requests[3 * SEQUENCE_COUNT];
    uint64_t expected[3 * SEQUENCE_COUNT];
    size_t count;
} example;

static void add_value(hs_buffer *out, uint64_t value, size_t size)
{
    hs_buffer_add(out, &value, size);
}

static void add_leb128(hs_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        add_value(out, value | 0x80, 1);
    add_value(out, value, 1);
}

static void add_extended(hs_buffer *out, unsigned opcode, uint64_t operand, size_t size)
{
    add_value(out, 0, 1);
    add_leb128(out, 1 + size);
    add_value(out, opcode, 1);
    add_value(out, operand, size);
}

/* Gives how far it moves the address. */
static uint64_t add_random_opcode(hs_buffer *out, uint64_t instruction_size)
{
    uint64_t amount = random_below(1000);
    switch (random_below(6)) {
    case 0:
        add_value(out, DW_LNS_advance_pc, 1);
        add_leb128(out, amount);
        return instruction_size * amount;
    case 1:
        add_value(out, DW_LNS_const_add_pc, 1);
        return instruction_size * ((255 - OPCODE_BASE) / LINE_RANGE);
    case 2:
        add_value(out, DW_LNS_fixed_advance_pc, 1);
        add_value(out, amount, 2);
        return amount;
    case 3:
        add_value(out, DW_LNS_set_column, 1);
        add_leb128(out, amount);
        return 0;
    case 4:
        add_extended(out, DW_LNE_set_discriminator, 1, 1);
        return 0;
    default:
        amount %= 256 - OPCODE_BASE;
        add_value(out, OPCODE_BASE + amount, 1);
        return instruction_size * (amount / LINE_RANGE);
    }
}

static void add_sequence(hs_buffer *out, uint64_t instruction_size, sequence *it)
{
    add_extended(out, DW_LNE_set_address, it->start, 8);
    add_value(out, DW_LNS_copy, 1);
    it->end = it->start;
    while (it->end == it->start || random_below(20))
        it->end += add_random_opcode(out, instruction_size);
    add_extended(out, DW_LNE_end_sequence, 0, 0);
}

static void add_table(hs_buffer *section, sequence *sequences, size_t count)
{
    static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    unsigned version = 2 + random_below(4), instruction_size = random_below(2) ? 1 : 4;
    size_t offset_size = random_below(4) ? 4 : 8;
    HS_AUTO_BUFFER hs_buffer fields = {0}, table = {0};
    add_value(&fields, instruction_size, 1);
    add_value(&fields, 1, version >= 4 ? 1 : 0);
    add_value(&fields, 0, 2);
    add_value(&fields, LINE_RANGE, 1);
    add_value(&fields, OPCODE_BASE, 1);
    hs_buffer_add(&fields, operand_counts, sizeof operand_counts);
    hs_buffer_add_string(&fields, "the names of files");
    add_value(&table, version, 2);
    add_value(&table, 8, version >= 5 ? 2 : 0);
    add_value(&table, fields.length, offset_size);
    hs_buffer_add(&table, fields.data, fields.length);
    for (size_t i = 0; i < count; i++) {
        sequences[i].table = section->length;
        add_sequence(&table, instruction_size, &sequences[i]);
    }
    add_value(section, DWARF3_LENGTH_64_BIT, offset_size == 8 ? 4 : 0);
    add_value(section, table.length, offset_size);
    hs_buffer_add(section, table.data, table.length);
}

/* The sequences lie in no order, and one at 0, as that of a dropped function does. */
static void make_section(hs_buffer *section, sequence sequences[SEQUENCE_COUNT])
{
    for (size_t i = 0; i < SEQUENCE_COUNT; i++)
        sequences[i].start = i * 7 % SEQUENCE_COUNT * SLOT_SIZE;
    for (size_t done = 0, count; done < SEQUENCE_COUNT; done += count) {
        count = 1 + random_below(4);
        count = count < SEQUENCE_COUNT - done ? count : SEQUENCE_COUNT - done;
        add_table(section, sequences + done, count);
    }
}

static void make_example(example *made)
{
    sequence sequences[SEQUENCE_COUNT];
    *made = (example){0};
    make_section(&made->section, sequences);
    for (uint64_t slot = 0; slot < SEQUENCE_COUNT; slot++) {
        const sequence *it = sequences;
        while (it->start != slot * SLOT_SIZE)
            it++;
        uint64_t addresses[] = {it->start, it->end - 1, it->end};
        for (size_t i = 0; i < HS_COUNT(addresses); i++)
            if (random_below(8) == 0) {
                made->requests[made->count].address = addresses[i];
                made->expected[made->count++] =
                    slot && addresses[i] < it->end ? it->table : HS_NO_LINE_TABLE;
            }
    }
}

static void each_address_gets_the_table_that_covers_it(void **state)
{
    (void)state;
    for (int round = 0; round < 300; round++) {
        example it;
        make_example(&it);
        assert_true(hs_find_line_tables((uint8_t *)it.section.data, it.section.length, it.requests,
                                        it.count));
        for (size_t i = 0; i < it.count; i++)
            assert_int_equal(it.requests[i].table, it.expected[i]);
        hs_buffer_free(&it.section);
    }
}

static void damaged_tables_lead_nowhere_outside_the_section(void **state)
{
    (void)state;
    for (int round = 0; round < 3000; round++) {
        example it;
        make_example(&it);
        size_t size = 1 + random_below((uint32_t)it.section.length);
        uint8_t *exact = malloc(size); /* so that a sanitizer sees any read beyond it */
        assert_non_null(exact);
        mutate(memcpy(exact, it.section.data, size), size);
        hs_find_line_tables(exact, size, it.requests, it.count);
        free(exact);
        for (size_t i = 0; i < it.count; i++)
            assert_true(it.requests[i].table == HS_NO_LINE_TABLE || it.requests[i].table < size);
        hs_buffer_free(&it.section);
    }
}

UNIT_GROUP(line_table, cmocka_unit_test(each_address_gets_the_table_that_covers_it),
           cmocka_unit_test(damaged_tables_lead_nowhere_outside_the_section))
