#include "unit.h"

#include "base/cursor.h"
#include "base/map.h"
#include "base/shared_work.h"
#include "base/text.h"

#include <inttypes.h>
#include <sched.h>
#include <stdatomic.h>

static void characters_survive_encoding(void **state)
{
    (void)state;
    for (uint32_t character = 0; character <= 0x10ffff; character += 1 + random_below(40)) {
        if (character >= 0xd800 && character < 0xe000)
            continue;
        HS_AUTO_BUFFER hs_buffer text = {0};
        hs_add_character(&text, character);
        const char *next = text.data;
        assert_int_equal(strlen(text.data), text.length);
        assert_int_equal(hs_decode_character(&next, text.data + text.length), character);
        assert_ptr_equal(next, text.data + text.length);
    }
}

static void the_jvm_s_surrogate_pairs_are_joined(void **state)
{
    (void)state;
    const char *text = "\xed\xa0\xbd\xed\xb8\x80\xed\xa0\xbd", *end = text + strlen(text);
    assert_int_equal(hs_decode_character(&text, end), 0x1f600);
    assert_int_equal(hs_decode_character(&text, end), HS_REPLACEMENT_CHARACTER);
    assert_ptr_equal(text, end);
}

static void a_cursor_stops_at_the_end(void **state)
{
    (void)state;
    hs_cursor cursor = hs_cursor_at("\xfe\xff-abc", 6, 0);
    assert_int_equal(hs_cursor_signed(&cursor, 2), -2);
    assert_string_equal(hs_cursor_string(&cursor), ""); /* its NUL lies outside */
    assert_true(cursor.failed);
    assert_int_equal(hs_cursor_unsigned(&cursor, 1), 0);
}

static void a_map_keeps_every_entry(void **state)
{
    (void)state;
    HS_AUTO_ARENA hs_arena arena = {0};
    hs_map map = {0};
    static char values[5000];
    for (uint64_t i = 0; i < sizeof values; i++)
        hs_map_put(&arena, &map, i << 12, &values[i]);
    for (uint64_t i = 0; i < sizeof values; i++)
        assert_ptr_equal(hs_map_get(&map, i << 12), &values[i]);
    assert_null(hs_map_get(&map, 1));
    assert_null(hs_arena_array(&arena, SIZE_MAX / 2, 4));
    assert_true(arena.failed);
}

static void numbers_are_written_as_a_format_writes_them(void **state)
{
    (void)state;
    for (int i = 0; i < 10000; i++) {
        uint64_t number = ((uint64_t)random_below(UINT32_MAX) << 32 | random_below(UINT32_MAX)) >>
                          random_below(64);
        int width = 1 + (int)random_below(16);
        HS_AUTO_BUFFER hs_buffer ours = {0}, formatted = {0};
        hs_buffer_add_hex(&ours, number, (size_t)width);
        hs_buffer_format(&formatted, "%0*" PRIx64, width, number);
        number %= UINT64_C(1) << 40;
        hs_buffer_add_string(&ours, hs_decimal((double)number / 4).text);
        hs_buffer_format(&formatted, "%.2f", (double)number / 4);
        assert_string_equal(ours.data, formatted.data);
    }
}

static void count_call(void *counts, size_t index)
{
    ((atomic_int *)counts)[index]++;
    sched_yield();
}

static void shared_work_takes_each_step_once(void **state)
{
    (void)state;
    for (int round = 0; round < 100; round++) {
        atomic_int counts[400] = {0};
        size_t count = random_below(HS_COUNT(counts));
        hs_share_work(count_call, counts, count, 1 + random_below(100000));
        for (size_t i = 0; i < HS_COUNT(counts); i++)
            assert_int_equal(counts[i], i < count);
    }
}

UNIT_GROUP(base, cmocka_unit_test(shared_work_takes_each_step_once),
           cmocka_unit_test(numbers_are_written_as_a_format_writes_them),
           cmocka_unit_test(characters_survive_encoding),
           cmocka_unit_test(the_jvm_s_surrogate_pairs_are_joined),
           cmocka_unit_test(a_cursor_stops_at_the_end), cmocka_unit_test(a_map_keeps_every_entry))
