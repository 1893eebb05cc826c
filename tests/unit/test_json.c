/* JSON in and out, apart from any dump. */
#include "unit.h"

#include "base/text.h"
#include "io/json_reader.h"
#include "io/json_writer.h"

static bool collect_name(void *names, const hs_json_value *item)
{
    const char *name = hs_json_text(item, "name");
    if (name)
        hs_buffer_format(names, "[%s]", name);
    return name;
}

static void items_come_singly_however_the_text_is_split(void **state)
{
    (void)state;
    static const char text[] =
        "{\"a\": {\"list\": [{\"name\": \"x\", \"list\": [{}]}, 7, {\"name\": \"y\"}]}, \"b\": "
        "[{}], \"n\": \"0x10\", \"on\": true, \"no\": null}";
    for (size_t split = 0; split < sizeof text - 1; split++) {
        HS_AUTO_BUFFER hs_buffer names = {0};
        hs_json_reader *reader = hs_json_reader_create("list", collect_name, &names);
        assert_true(hs_json_reader_feed(reader, text, split));
        assert_false(hs_json_reader_has_ended(reader));
        assert_false(hs_json_reader_feed(reader, text + split, sizeof text - 1 - split));
        assert_true(hs_json_reader_has_ended(reader));
        assert_string_equal(hs_buffer_text(&names), "[x][y]");
        const hs_json_value *outline = hs_json_reader_outline(reader);
        assert_int_equal(hs_json_integer(outline, "n", -1), 16);
        assert_int_equal(hs_json_integer(outline, "no", -1), -1);
        assert_true(hs_json_flag(outline, "on"));
        assert_string_equal(hs_json_member(hs_json_member(outline, "a"), "list")->first->text, "7");
        hs_json_reader_free(reader);
    }
}

static void the_receiver_can_stop_the_reading(void **state)
{
    (void)state;
    static const char text[] = "[{\"name\": \"x\"}, {}, {\"name\": \"y\"}]";
    HS_AUTO_BUFFER hs_buffer names = {0};
    hs_json_reader *reader = hs_json_reader_create("list", collect_name, &names);
    assert_false(hs_json_reader_feed(reader, text, strlen(text)) ||
                 hs_json_reader_has_ended(reader));
    assert_string_equal(hs_buffer_text(&names), "[x]");
    hs_json_reader_free(reader);
}

static void add_tree(hs_buffer *text, const hs_json_value *value)
{
    hs_buffer_format(text, "(%d %d %s %s", value->kind, value->is_in_array,
                     value->key ? value->key : "", value->text ? value->text : "");
    for (const hs_json_value *member = value->first; member; member = member->next)
        add_tree(text, member);
    hs_buffer_add_char(text, ')');
}

static bool collect_tree(void *text, const hs_json_value *item)
{
    add_tree(text, item);
    return true;
}

/* The lines include those that only look like one element and its comma. */
static void expecting_repeats_changes_nothing(void **state)
{
    (void)state;
    static const char *const lines[] = {"{\"a\": 1},",
                                        "{\"a\": 1},",
                                        "{\"b\": [{\"c\": null}]},",
                                        "{}, {\"d\": 2},",
                                        "7,",
                                        "{}, \"x},",
                                        "\",",
                                        "\n",
                                        "{}], \"frames\": [{},",
                                        "{}]}, {\"frames\": [{},",
                                        "{\"frames\": [{},",
                                        "{}]},",
                                        "{}], \"other\": [{},"};
    size_t longest = 0;
    for (int round = 0; round < 3000; round++) {
        hs_buffer texts[2] = {0};
        hs_json_reader *readers[2];
        for (size_t i = 0; i < 2; i++)
            readers[i] = hs_json_reader_create("list", collect_tree, &texts[i]);
        hs_json_reader_expect_repeats(readers[1], "frames");
        const char *line = "[{\"frames\": [";
        for (int count = 0; count < 40; count++) {
            bool goes_on = hs_json_reader_feed(readers[0], line, strlen(line));
            assert_int_equal(hs_json_reader_feed(readers[1], line, strlen(line)), goes_on);
            if (!goes_on)
                break;
            line = lines[random_below(HS_COUNT(lines))];
        }
        assert_string_equal(hs_buffer_text(&texts[0]), hs_buffer_text(&texts[1]));
        longest = texts[0].length > longest ? texts[0].length : longest;
        for (size_t i = 0; i < 2; i++) {
            hs_json_reader_free(readers[i]);
            hs_buffer_free(&texts[i]);
        }
    }
    assert_true(longest > 500);
}

static void nesting_has_a_limit(void **state)
{
    (void)state;
    hs_json_reader *reader = hs_json_reader_create("list", collect_name, NULL);
    for (int depth = 0; depth < 32; depth++)
        assert_true(hs_json_reader_feed(reader, "[", 1));
    assert_false(hs_json_reader_limit_met(reader) || hs_json_reader_feed(reader, "[", 1));
    assert_true(hs_json_reader_limit_met(reader));
    hs_json_reader_free(reader);
}

static void the_writer_escapes_text_and_writes_null_for_the_unknown(void **state)
{
    (void)state;
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text, .is_in_page = true};
    hs_json_open(&json, NULL, '[');
    hs_json_string(&json, NULL, "<\"\n\xc3\xa9");
    hs_json_count(&json, NULL, -1);
    hs_json_decimal(&json, NULL, 1.5);
    hs_json_close(&json, ']');
    assert_string_equal(hs_buffer_text(&text), "[\"\\u003c\\\"\\u000a\xc3\xa9\", null, 1.50]");
}

static void a_small_number_keeps_its_digits(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0.00"},      {1e-12, "0.00"},   {0.000171028, "0.000171"}, {0.001, "0.001"},
                 {0.25, "0.25"},   {0.3, "0.30"},     {0.09996, "0.10"},         {0.9994, "0.999"},
                 {0.9996, "1.00"}, {12.3456, "12.35"}};
    for (size_t i = 0; i < HS_COUNT(cases); i++) {
        assert_string_equal(hs_fine_decimal(cases[i].value).text, cases[i].text);
        assert_string_equal(hs_fine_decimal(hs_parse_decimal(cases[i].text)).text, cases[i].text);
    }
}

UNIT_GROUP(json, cmocka_unit_test(a_small_number_keeps_its_digits),
           cmocka_unit_test(items_come_singly_however_the_text_is_split),
           cmocka_unit_test(the_receiver_can_stop_the_reading),
           cmocka_unit_test(expecting_repeats_changes_nothing),
           cmocka_unit_test(nesting_has_a_limit),
           cmocka_unit_test(the_writer_escapes_text_and_writes_null_for_the_unknown))
