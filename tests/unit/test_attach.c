#include "unit.h"

#include "attach/properties_text.h"
#include "attach/protocol.h"
#include "base/clock.h"
#include "base/text.h"
#include "proc/perf_data.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void add_counter(hs_buffer *file, const char *name, const char *value)
{
    uint32_t name_size = (uint32_t)strlen(name) + 1, value_size = (uint32_t)strlen(value) + 1;
    uint32_t header[] = {20 + name_size + value_size, 20, value_size, 'B', 20 + name_size};
    hs_buffer_add(file, header, sizeof header);
    hs_buffer_add(file, name, name_size);
    hs_buffer_add(file, value, value_size);
}

static void damaged_counters_stay_in_bounds(void **state)
{
    (void)state;
    HS_AUTO_BUFFER hs_buffer file = {0};
    hs_buffer_add(&file, (uint32_t[]){0xc0c0feca, 0, 0, 0, 0, 0, 32, 2}, 32);
    add_counter(&file, "sun.rt.javaCommand", "a.Main x");
    add_counter(&file, "java.property.java.version", "17.0.1");
    hs_perf_data counters;
    assert_true(hs_parse_perf_data(file.data, file.length, &counters));
    assert_string_equal(counters.command, "a.Main x");
    assert_string_equal(counters.version, "17.0.1");
    for (int round = 0; round < 20000; round++) {
        size_t size = 1 + random_below((uint32_t)file.length);
        char *copy = memcpy(malloc(size), file.data, size);
        mutate(copy, size);
        hs_parse_perf_data(copy, size, &counters);
        assert_true(strlen(counters.command) < size);
        free(copy);
    }
}

static void collect(void *lines, const char *key, const char *value)
{
    hs_buffer_format(lines, "[%s][%s]", key, value);
}

static void properties_are_decoded_and_sorted(void **state)
{
    (void)state;
    static const char stored[] = "#date\nz\\=\\ =C\\:\\\\x\\n\na=\\u00e9\\uD83D\\uDE00\nm=\n";
    HS_AUTO_BUFFER hs_buffer lines = {0};
    char text[sizeof stored];
    assert_null(hs_visit_properties(memcpy(text, stored, sizeof text), collect, &lines));
    assert_string_equal(lines.data, "[a][\xc3\xa9\xf0\x9f\x98\x80][m][][z= ][C:\\x\n]");
    for (int round = 0; round < 20000; round++) {
        mutate(memcpy(text, stored, sizeof text), sizeof text - 1);
        hs_buffer_truncate(&lines, 0);
        assert_null(hs_visit_properties(text, collect, &lines));
        assert_true(lines.length < 5 * sizeof text);
    }
}

/* The code of the error that `reply` gives, or 0. */
static int read_reply(const char *reply, size_t size, bool ends, hs_buffer *body)
{
    int ends_of_pair[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends_of_pair), 0);
    HS_AUTO_FD int ours = ends_of_pair[0], theirs = ends_of_pair[1];
    assert_int_equal(hs_write_all(theirs, reply, size), 0);
    if (ends)
        hs_close(&theirs);
    hs_peer peer;
    assert_null(hs_peer_open(getpid(), NULL, &peer));
    hs_peer_start_clock(&peer, ends ? 60 * HS_SECOND : 20 * HS_MILLISECOND);
    hs_buffer_truncate(body, 0);
    HS_AUTO_ERROR hs_error *error = hs_attach_read_reply(&peer, ours, hs_buffer_sink(body));
    hs_peer_close(&peer);
    return error ? (int)hs_error_get_code(error) : 0;
}

static void only_status_zero_reaches_the_sink(void **state)
{
    (void)state;
    HS_AUTO_BUFFER hs_buffer body = {0};
    assert_int_equal(read_reply("-1\nno", 5, true, &body), HS_ERROR_COMMAND_FAILED);
    assert_int_equal(read_reply("HTTP/1.1", 8, true, &body), HS_ERROR_PROTOCOL);
    assert_int_equal(read_reply("", 0, true, &body), HS_ERROR_PROTOCOL);
    assert_int_equal(read_reply("0\nhalf", 6, false, &body), HS_ERROR_TIMEOUT);
    for (int round = 0; round < 2000; round++) {
        char reply[] = "0\nsome text\nand more of it\n";
        mutate(reply, sizeof reply - 1);
        bool is_success = memcmp(reply, "0\n", 2) == 0;
        assert_int_equal(read_reply(reply, sizeof reply, true, &body) == 0, is_success);
        assert_int_equal(body.length, is_success ? sizeof reply - 2 : 0);
    }
}

UNIT_GROUP(attach, cmocka_unit_test(damaged_counters_stay_in_bounds),
           cmocka_unit_test(properties_are_decoded_and_sorted),
           cmocka_unit_test(only_status_zero_reaches_the_sink))
