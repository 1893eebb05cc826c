/* The visitor over objects, and the search that uses it, on a made-up heap with full-width Klass
 * pointers. */
#include "unit.h"

#include "hotspot/heap/heap_parser.h"
#include "hotspot/heap/heap_scan.h"

#include <stdlib.h>

#define BASE ((hs_address)0x100000)
#define MEBIBYTE ((size_t)1 << 20)
#define HEAP_SIZE (64 * MEBIBYTE) /* enough for a search to start threads */
#define UNLOCKED 1
#define ARRAY_HEADER 24
#define POINT_SIZE 32

static hs_class point = {.address = 0x1000, .name = "Point", .layout_helper = POINT_SIZE},
                unwanted = {.address = 0x2000, .name = "Unwanted", .layout_helper = 16},
                shorts = {.address = 0x3000,
                          .name = "[S",
                          .layout_helper = INT32_MIN / 2 | ARRAY_HEADER << 16 | 1};

typedef struct {
    hs_address object;
    const hs_class *class;
    uint64_t size;
} visit;

typedef struct {
    hs_target target;
    hs_vm vm;
    hs_reader reader;
    uint8_t *heap;
    size_t top, questions;
    HS_LIST(visit) expected, visits;
} fixture;

static void read_heap(hs_target *target, hs_transfer *transfers, size_t count)
{
    for (hs_transfer *it = transfers; it < transfers + count; it++) {
        it->done = it->address >= BASE && it->address + it->size <= BASE + HEAP_SIZE;
        if (it->done)
            memcpy(it->data, ((fixture *)target)->heap + (it->address - BASE), it->size);
    }
}

static int set_up(void **state)
{
    static const hs_target_operations operations = {.read = read_heap};
    fixture *it = *state = test_calloc(1, sizeof *it);
    assert_non_null(it->heap = calloc(1, HEAP_SIZE));
    it->target.operations = &operations;
    it->vm.memory.target = &it->target;
    it->reader = (hs_reader){.vm = &it->vm, .layout = &it->vm.layout, .heap.length_offset = 16};
    hs_class *classes[] = {&point, &unwanted, &shorts};
    for (size_t i = 0; i < HS_COUNT(classes); i++)
        hs_map_put(&it->reader.scratch, &it->reader.classes, classes[i]->address, classes[i]);
    return 0;
}

static int tear_down(void **state)
{
    fixture *it = *state;
    hs_reader_free(&it->reader);
    hs_memory_free(&it->vm.memory);
    free(it->heap);
    test_free(it);
    return 0;
}

static void add_words(fixture *it, uint64_t first, uint64_t second, uint64_t third, size_t size)
{
    uint64_t words[] = {first, second, third};
    memcpy(it->heap + it->top, words, size < sizeof words ? size : sizeof words);
    it->top += size;
}

static void add_object(fixture *it, const hs_class *class, uint32_t length)
{
    size_t size = class == &shorts ? (ARRAY_HEADER + 2 * (size_t)length + 7) / 8 * 8
                                   : (size_t) class->layout_helper;
    if (class != &unwanted)
        HS_PUSH(&it->reader.scratch, it->expected, (visit){BASE + it->top, class, size});
    add_words(it, UNLOCKED, class->address, length, size);
}

static void *wants(void *context, const hs_class *class)
{
    ((fixture *)context)->questions++;
    return class == &unwanted ? NULL : (void *)class;
}

static void note_visit(void *context, hs_address object, void *class, uint64_t size)
{
    fixture *it = context;
    HS_PUSH(&it->reader.scratch, it->visits, (visit){object, class, size});
}

static hs_address parse(fixture *it, bool is_still, bool has_free_chunks, int64_t deadline)
{
    hs_object_visitor visitor = {.context = it, .wants = wants, .visit = note_visit};
    hs_heap_parser *parser =
        hs_new_heap_parser(&it->reader, &it->reader.scratch, visitor, is_still, deadline);
    hs_range range = {.start = BASE, .end = BASE + it->top, .has_free_chunks = has_free_chunks};
    it->visits.count = 0;
    return hs_visit_objects(parser, range, range.end);
}

static void assert_all_visited(const fixture *it)
{
    assert_int_equal(it->visits.count, it->expected.count);
    assert_memory_equal(it->visits.items, it->expected.items, it->expected.count * sizeof(visit));
}

static void each_wanted_object_is_visited_across_windows(void **state)
{
    fixture *it = *state;
    const hs_class *classes[] = {&point, &unwanted, &shorts};
    add_object(it, &shorts, 100000);
    while (it->top < MEBIBYTE)
        add_object(it, classes[random_below(HS_COUNT(classes))], random_below(100));
    assert_int_equal(parse(it, false, false, INT64_MAX), BASE + it->top);
    assert_all_visited(it);
    assert_int_equal(it->questions, HS_COUNT(classes));
}

/* Its elements look like objects, which misleads a guess at where one starts. */
static void add_array_of_decoys(fixture *it, size_t size)
{
    size_t start = it->top + ARRAY_HEADER;
    add_object(it, &shorts, (uint32_t)(size / 2));
    size_t end = it->top;
    for (it->top = start; it->top + POINT_SIZE <= end;)
        add_words(it, UNLOCKED, point.address, 0, POINT_SIZE);
    it->top = end;
}

static void fill_with_decoys(fixture *it, size_t size, uint32_t array_limit)
{
    const hs_class *classes[] = {&point, &unwanted, &shorts, &shorts};
    while (it->top + array_limit + 4096 < size)
        if (random_below(array_limit / 256) == 0)
            add_array_of_decoys(it, random_below(array_limit));
        else
            add_object(it, classes[random_below(HS_COUNT(classes))], random_below(400));
}

static void what_looks_like_an_object_within_another_is_not_visited(void **state)
{
    fixture *it = *state;
    fill_with_decoys(it, 8 * MEBIBYTE, 8192);
    assert_int_equal(parse(it, false, false, INT64_MAX), BASE + it->top);
    assert_all_visited(it);
}

static void assert_search_finds_each_point(fixture *it, size_t range_size)
{
    hs_heap_search search = {.class_name = point.name, .deadline = INT64_MAX};
    hs_ranges ranges = {0};
    for (size_t at = 0; at < it->top; at += range_size) {
        size_t end = it->top - at < range_size ? it->top : at + range_size;
        HS_PUSH(&it->reader.scratch, ranges, (hs_range){.start = BASE + at, .end = BASE + end});
    }
    assert_true(hs_scan_heap(&it->reader, &ranges, &(hs_ranges){0}, false, &search));
    size_t count = 0, recorded = 0;
    HS_EACH (one, it->expected)
        if (one->class == &point) {
            assert_true(count < search.found.count);
            assert_int_equal(search.found.items[count++], one->object);
        }
    assert_int_equal(search.found.count, count);
    hs_address at = BASE;
    HS_EACH (part, search.scanned) {
        assert_int_equal(part->range.start, at);
        assert_true(hs_is_range_unchanged(&it->reader, part));
        at = part->range.end;
        recorded += part->found.count;
    }
    assert_int_equal(at, BASE + it->top);
    assert_int_equal(recorded, count);
    hs_arena_free(&search.arena);
}

static void a_search_finds_the_same_however_the_heap_is_divided(void **state)
{
    fixture *it = *state;
    fill_with_decoys(it, HEAP_SIZE / 2, 64 << 10);
    add_array_of_decoys(it, 9 * MEBIBYTE);
    fill_with_decoys(it, HEAP_SIZE, 2 * MEBIBYTE);
    assert_search_finds_each_point(it, HEAP_SIZE);
    assert_search_finds_each_point(it, MEBIBYTE);
    assert_search_finds_each_point(it, MEBIBYTE / 12 / 8 * 8);
}

static void only_a_still_heap_is_parsed_past_stale_bytes(void **state)
{
    fixture *it = *state;
    add_object(it, &point, 0);
    add_words(it, 0, 0, 0, 40);
    add_object(it, &point, 0);
    assert_int_equal(parse(it, false, false, INT64_MAX), 0);
    assert_int_equal(parse(it, true, false, INT64_MAX), BASE + it->top);
    assert_all_visited(it);
}

static void an_object_that_overruns_the_heap_is_not_visited(void **state)
{
    fixture *it = *state;
    add_object(it, &point, 0);
    add_words(it, UNLOCKED, shorts.address, UINT32_MAX, ARRAY_HEADER);
    assert_int_equal(parse(it, true, false, INT64_MAX), BASE + it->top);
    assert_all_visited(it);
}

static void the_free_chunks_of_cms_are_stepped_over(void **state)
{
    fixture *it = *state;
    add_words(it, 10, 1, 0, 80);
    add_object(it, &point, 0);
    assert_int_equal(parse(it, false, true, INT64_MAX), BASE + it->top);
    assert_all_visited(it);
}

static void nothing_is_visited_after_the_deadline(void **state)
{
    fixture *it = *state;
    add_object(it, &point, 0);
    assert_int_equal(parse(it, true, false, 0), 0);
    assert_int_equal(it->visits.count, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_GROUP(heap_parser, TEST(each_wanted_object_is_visited_across_windows),
           TEST(what_looks_like_an_object_within_another_is_not_visited),
           TEST(a_search_finds_the_same_however_the_heap_is_divided),
           TEST(only_a_still_heap_is_parsed_past_stale_bytes),
           TEST(an_object_that_overruns_the_heap_is_not_visited),
           TEST(the_free_chunks_of_cms_are_stepped_over),
           TEST(nothing_is_visited_after_the_deadline))
