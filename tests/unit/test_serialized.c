#include "unit.h"

#include "access/debugd/serialized.h"
#include "base/cursor.h"

/* A block of one byte, then new byte[] {1, 2, 3}. */
static const char stream[] =
    "\xac\xed\0\5\x77\1*\x75\x72\0\2[B\xac\xf3\x17\xf8\6\x08\x54\xe0\2\0\0\x78\x70\0\0\0\3\1\2\3";

static bool take(void *cursor, void *data, size_t size)
{
    const void *bytes = hs_cursor_bytes(cursor, size);
    return bytes && memcpy(data, bytes, size);
}

static bool parse(const char *data, size_t size, hs_serialized *value)
{
    hs_cursor cursor = hs_cursor_at(data, size, 0);
    hs_byte_source source = {take, &cursor};
    return hs_read_serialized_start(source, value) && hs_read_serialized_object(source, value);
}

static void no_stream_gives_more_than_it_holds(void **state)
{
    (void)state;
    hs_serialized value = {0};
    assert_true(parse(stream, sizeof stream - 1, &value));
    assert_string_equal(value.blocks.data, "*");
    assert_string_equal(value.array.data, "\1\2\3");
    for (size_t size = 0; size < sizeof stream - 1; size++)
        assert_false(parse(stream, size, &value));
    for (int round = 0; round < 20000; round++) {
        char copy[sizeof stream];
        mutate(memcpy(copy, stream, sizeof copy), sizeof copy);
        if (parse(copy, sizeof copy, &value))
            assert_true(value.blocks.length + value.array.length + value.strings.length <
                        sizeof copy);
    }
    hs_serialized_free(&value);
}

UNIT_GROUP(serialized, cmocka_unit_test(no_stream_gives_more_than_it_holds))
