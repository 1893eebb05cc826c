#include "unit.h"

#include "base/file.h"
#include "base/instant.h"
#include "base/text.h"
#include "model/deadlocks.h"
#include "model/owners.h"
#include "parse/wrappers/saved.h"

#include <sys/mman.h>
#include <unistd.h>

#define THREAD_LIMIT 8

static const char *random_name(hs_dump *dump, size_t number)
{
    static const char *const pieces[] = {"pool", "-", " ",  "\"", "#7",     "\xd0\xb6",
                                         "at ",  "(", "\\", "{",  "daemon", "'"};
    const char *name = hs_arena_format(&dump->arena, "t%zu", number);
    for (uint32_t count = random_below(5); count > 0; count--)
        name = hs_arena_format(&dump->arena, "%s%s", name, pieces[random_below(HS_COUNT(pieces))]);
    return name;
}

/* Thread N holds monitor N + 1, and may be blocked on any other. */
static void add_random_thread(hs_dump *dump, size_t number, size_t count)
{
    static hs_routine routines[] = {
        {"a.B$C", "lambda$run$0", .file = "B.java"},
        {"java.lang.Thread", "run", "Thread.java", "java.base", .module_version = "21.0.1"},
        {"a.B$$Lambda/0x0000000800c01000", .name = "run"},
        {"K", "a test (with spaces)", .file = "K.kt"},
    };
    hs_thread *thread = hs_new_thread(&dump->arena);
    uint64_t wanted = 1 + random_below(2 * (uint32_t)count);
    bool is_blocked = wanted <= count && wanted != number + 1;
    thread->name = random_name(dump, number);
    thread->number = thread->nid = (int64_t)number + 1;
    thread->is_java = true;
    thread->state = is_blocked ? "BLOCKED" : "RUNNABLE";
    hs_lock locks[] = {{HS_LOCK_ENTERING, {wanted, .class_name = "a.Lock"}},
                       {HS_LOCK_HELD, {number + 1, .class_name = "a.Lock"}}};
    for (uint32_t depth = 0, end = 1 + random_below(5); depth < end; depth++) {
        const hs_routine *routine = &routines[random_below(HS_COUNT(routines))];
        hs_frame frame = {routine,
                          .line = routine->file ? (int32_t)random_below(9999) : HS_UNKNOWN};
        frame.lock_count = (uint16_t)(depth ? 0 : 1 + is_blocked);
        frame.only_locks =
            hs_arena_copy(&dump->arena, locks + !is_blocked, frame.lock_count, sizeof *locks);
        HS_PUSH(&dump->arena, thread->frames, frame);
    }
    HS_PUSH(&dump->arena, dump->threads, thread);
}

static hs_dump *random_dump(void)
{
    hs_dump *dump = hs_dump_create(HS_SOURCE_FILE);
    dump->vm_name = "OpenJDK 64-Bit Server VM";
    dump->vm_mode = "mixed mode";
    dump->vm_version = random_below(2) ? "21.0.1" : "11.0.2";
    dump->release = hs_release_of(dump->vm_version);
    for (size_t i = 0, count = 1 + random_below(THREAD_LIMIT); i < count; i++)
        add_random_thread(dump, i, count);
    hs_link_owners(dump);
    hs_find_deadlocks(dump, NULL);
    return dump;
}

static void what_is_written_reads_back(void **state)
{
    (void)state;
    size_t deadlocks = 0;
    for (int round = 0; round < 4000; round++) {
        HS_AUTO_DUMP hs_dump *dump = random_dump(), *again = NULL;
        HS_AUTO_BUFFER hs_buffer saved = {0}, before = {0}, after = {0};
        assert_null(hs_dump_render(dump, round % 2 ? HS_FORMAT_TEXT : HS_FORMAT_JSON,
                                   hs_buffer_sink(&saved)));
        assert_null(hs_parse_dump(&saved, "it", &again));
        assert_null(hs_dump_render(dump, HS_FORMAT_TEXT, hs_buffer_sink(&before)));
        assert_null(hs_dump_render(again, HS_FORMAT_TEXT, hs_buffer_sink(&after)));
        assert_string_equal(before.data, after.data);
        assert_true(hs_dump_is_complete(again));
        deadlocks += again->deadlocks.count;
    }
    assert_true(deadlocks > 100);
}

typedef enum { AS_JSON_RECORD, AS_CSV_ROW, AS_HTML, WRAPPER_COUNT } wrapper;

static void add_wrapped(hs_buffer *out, const char *line, wrapper kind)
{
    static const char *const leads[] = {"{\"n\": 1, \"text\": \"", "1,\"", "<p>"},
                             *const quotes[] = {"\\\"", "\"\"", "&quot;"},
                             *const tails[] = {"\"}\n", "\"\r\n", "<br>\n"};
    hs_buffer_add_string(out, leads[kind]);
    for (; *line; line++)
        if (*line == '"')
            hs_buffer_add_string(out, quotes[kind]);
        else if (kind == AS_JSON_RECORD && (*line == '\\' || *line == '\t'))
            hs_buffer_add_string(out, *line == '\t' ? "\\t" : "\\\\");
        else if (kind == AS_HTML && *line == '<')
            hs_buffer_add_string(out, "&lt;");
        else
            hs_buffer_add_char(out, *line);
    hs_buffer_add_string(out, tails[kind]);
}

static void a_wrapper_changes_nothing(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 1500; round++) {
        HS_AUTO_DUMP hs_dump *dump = random_dump(), *again = NULL;
        HS_AUTO_BUFFER hs_buffer text = {0}, wrapped = {0}, after = {0};
        assert_null(hs_dump_render(dump, HS_FORMAT_TEXT, hs_buffer_sink(&text)));
        hs_buffer_add_string(&after, text.data);
        for (char *rest = after.data; rest && *rest;)
            add_wrapped(&wrapped, strsep(&rest, "\n"), round % WRAPPER_COUNT);
        hs_buffer_truncate(&after, 0);
        HS_AUTO_FD int file = memfd_create("wrapped", 0);
        assert_int_equal(pwrite(file, wrapped.data, wrapped.length, 0), wrapped.length);
        assert_null(hs_read_dump(file, "it", &again));
        assert_null(hs_dump_render(again, HS_FORMAT_TEXT, hs_buffer_sink(&after)));
        assert_string_equal(text.data, after.data);
    }
}

static void a_part_has_no_more_than_the_whole(void **state)
{
    (void)state;
    for (int round = 0; round < 4000; round++) {
        HS_AUTO_DUMP hs_dump *dump = random_dump(), *part = NULL;
        HS_AUTO_BUFFER hs_buffer saved = {0};
        assert_null(hs_dump_render(dump, round % 2 ? HS_FORMAT_TEXT : HS_FORMAT_JSON,
                                   hs_buffer_sink(&saved)));
        hs_buffer_truncate(&saved, random_below((uint32_t)saved.length - 1));
        if (!hs_succeeded(hs_parse_dump(&saved, "it", &part)))
            continue;
        assert_true(part->threads.count <= dump->threads.count &&
                    part->deadlocks.count <= dump->deadlocks.count);
        assert_true(round % 2 || !hs_dump_is_complete(part));
        for (size_t i = 0; i < part->threads.count; i++)
            for (size_t j = 0; j < part->threads.items[i]->frames.count; j++)
                assert_int_equal(
                    hs_routine_hash(hs_thread_frame(part->threads.items[i], j)->routine),
                    hs_routine_hash(hs_thread_frame(dump->threads.items[i], j)->routine));
    }
}

static void a_dump_and_its_findings_can_be_walked(void **state)
{
    (void)state;
    HS_AUTO_BUFFER hs_buffer text = {0};
    for (int i = 1; i <= 2; i++)
        hs_buffer_format(
            &text,
            "\"t%d\" #%d nid=0x1%d\njava.lang.Thread.State: BLOCKED\nat a.B.run(B.java:7)\n"
            "- waiting to lock <0x%d> (a L)\n- locked <0x%d> (a L)\n\n",
            i, i, i, i, 3 - i);
    HS_AUTO_DUMP hs_dump *dump = NULL;
    assert_null(hs_parse_dump(&text, "it", &dump));
    const hs_thread *thread = hs_dump_thread(dump, 1);
    const hs_frame *frame = hs_thread_frame(thread, 0);
    hs_buffer_truncate(&text, 0);
    hs_buffer_format(&text, "%s %d %d %s %s.%s %s:%d", hs_thread_name(thread),
                     (int)hs_thread_id(thread), (int)hs_thread_nid(thread), hs_thread_state(thread),
                     hs_frame_class(frame), hs_frame_method(frame), hs_frame_file(frame),
                     hs_frame_line(frame));
    assert_string_equal(text.data, "t2 2 18 BLOCKED a.B.run B.java:7");
    assert_false(hs_dump_thread(dump, 2) || hs_thread_frame(thread, 1) || hs_frame_library(frame) ||
                 hs_thread_is_virtual(thread) || hs_thread_carrier(thread));
    assert_ptr_equal(hs_dump_deadlocked_thread(dump, 0, 1), thread);

    hs_analysis *analysis;
    assert_null(hs_analyze((const hs_dump *[]){dump}, 1, &analysis));
    const hs_finding *finding = hs_analysis_finding(analysis, 0);
    assert_string_equal(hs_finding_kind(finding), "deadlock");
    assert_non_null(strstr(hs_finding_summary(finding), "\"t1\" and \"t2\""));
    assert_ptr_equal(hs_finding_thread(finding, 1), thread);
    assert_int_equal(hs_frame_line(hs_finding_frame(finding)), 7);
    assert_false(hs_finding_thread(finding, 2) || hs_analysis_finding(analysis, 1));
    hs_analysis_free(analysis);
}

static void a_plain_dump_to_file_names_owners(void **state)
{
    (void)state;
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_buffer_add_string(&text, "4242\n2026-01-05T10:00:00.123456789Z\n26.0.2+1\n\n");
    for (int i = 1; i <= 2; i++)
        hs_buffer_format(&text,
                         "#%d \"t%d\" virtual WAITING 2026-01-05T10:00:01Z\n"
                         "    at java.base/java.lang.VirtualThread.park(VirtualThread.java:763)\n"
                         "    - parking to wait for <a.Sync@%d>, owner #%d\n"
                         "    at java.base/java.lang.VirtualThread.run(VirtualThread.java:470)\n\n",
                         i, i, i, 3 - i);
    HS_AUTO_DUMP hs_dump *dump = NULL;
    assert_null(hs_parse_dump(&text, "it", &dump));
    assert_int_equal(dump->deadlocks.count, 1);
    assert_string_equal(dump->threads.items[0]->wait.object.class_name, "a.Sync");
    assert_string_equal(dump->origin, "it: pid 4242");
    assert_string_equal(hs_format_instant(dump->instant).text, "2026-01-05T10:00:00.123Z");
}

static void instants_read_back(void **state)
{
    (void)state;
    for (int round = 0; round < 20000; round++) {
        int64_t instant = 1000 * (int64_t)random_below(INT32_MAX) + random_below(1000);
        hs_instant_text written = hs_format_instant(instant);
        assert_int_equal(hs_parse_instant(written.text), instant);
        written.text[random_below((uint32_t)strlen(written.text))] = '\0';
        assert_int_equal(hs_parse_instant(written.text), -1);
    }
    assert_int_equal(hs_parse_instant("1970-01-01T09:00:01+09:00"), 1000);
    assert_int_equal(hs_parse_instant("2026-01-05T10:00:00"), -1);
}

static void versions_give_their_release(void **state)
{
    (void)state;
    assert_int_equal(hs_release_of("25.402-b06"), 8);
    assert_int_equal(hs_release_of("25.0-b70"), 8);
    assert_int_equal(hs_release_of("24.60-b09"), 8);
    assert_int_equal(hs_release_of("24.0.1+9"), 24);
    assert_int_equal(hs_release_of("25+36"), 25);
    assert_int_equal(hs_release_of("1.8.0_472"), 8);
}

UNIT_GROUP(saved, cmocka_unit_test(versions_give_their_release),
           cmocka_unit_test(instants_read_back),
           cmocka_unit_test(a_plain_dump_to_file_names_owners),
           cmocka_unit_test(a_dump_and_its_findings_can_be_walked),
           cmocka_unit_test(what_is_written_reads_back),
           cmocka_unit_test(a_wrapper_changes_nothing),
           cmocka_unit_test(a_part_has_no_more_than_the_whole))
