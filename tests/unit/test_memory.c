/* The page cache, over a target whose memory is an array. */
#include "unit.h"

#include "access/memory.h"

#define PAGE HS_PAGE_SIZE
#define PAGES 16
#define BASE ((hs_address)0x10000)
#define HOLE (BASE + 9 * PAGE) /* a page that cannot be read */

typedef struct {
    hs_target target;
    hs_memory memory;
    uint8_t bytes[PAGES * PAGE];
    size_t calls, transfers, bytes_read;
    hs_transfer last;
} fixture;

static bool is_mapped(hs_address address, size_t size)
{
    return address >= BASE && address + size <= BASE + PAGES * PAGE &&
           (address + size <= HOLE || address >= HOLE + PAGE);
}

static void read_array(hs_target *target, hs_transfer *transfers, size_t count)
{
    fixture *it = (fixture *)target;
    it->calls++;
    for (hs_transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        transfer->done = is_mapped(transfer->address, transfer->size);
        if (transfer->done)
            memcpy(transfer->data, it->bytes + (transfer->address - BASE), transfer->size);
        it->transfers++;
        it->bytes_read += transfer->size;
        it->last = *transfer;
    }
}

static int set_up(void **state)
{
    static const hs_target_operations operations = {.read = read_array};
    fixture *it = *state = test_calloc(1, sizeof *it);
    it->target.operations = &operations;
    it->memory.target = &it->target;
    for (size_t i = 0; i < sizeof it->bytes; i++)
        it->bytes[i] = (uint8_t)(1 + random_below(255));
    return 0;
}

static int tear_down(void **state)
{
    fixture *it = *state;
    hs_memory_free(&it->memory);
    test_free(it);
    return 0;
}

/* Whether the read works. It must give the target's bytes, or else zeros and one fault. */
static bool reads(fixture *it, hs_address address, size_t size)
{
    static const uint8_t zeros[3 * PAGE];
    uint8_t data[sizeof zeros];
    memset(data, 0xff, size);
    uint64_t faults = it->memory.faults;
    bool worked = hs_memory_read(&it->memory, address, data, size);
    assert_int_equal(it->memory.faults, faults + !worked);
    assert_true(!worked || is_mapped(address, size));
    assert_memory_equal(data, worked ? it->bytes + (address - BASE) : zeros, size);
    return worked;
}

static void a_page_is_read_once(void **state)
{
    fixture *it = *state;
    assert_true(reads(it, BASE + 8, 8));
    assert_true(reads(it, BASE, PAGE));
    assert_int_equal(hs_memory_unsigned(&it->memory, BASE + 5, 2),
                     it->bytes[5] | it->bytes[6] << 8);
    assert_int_equal(it->transfers, 1);
    assert_int_equal(it->bytes_read, PAGE);
}

static void a_read_may_cross_pages(void **state)
{
    fixture *it = *state;
    assert_true(reads(it, BASE + 2 * PAGE, 1)); /* so that the cache has them out of order */
    assert_true(reads(it, BASE + PAGE - 3, PAGE + 6));
    assert_int_equal(it->transfers, 3);
    assert_int_equal(hs_memory_unsigned(&it->memory, BASE + 2 * PAGE - 1, 2),
                     it->bytes[2 * PAGE - 1] | it->bytes[2 * PAGE] << 8);
}

static void a_fault_gives_zeros_and_is_remembered(void **state)
{
    fixture *it = *state;
    assert_false(reads(it, HOLE - 4, 8));
    assert_false(reads(it, HOLE + 100, 8));
    assert_false(reads(it, 16, 8)); /* the target is not even asked for the null page */
    assert_int_equal(it->transfers, 2);
    assert_int_equal(it->memory.misses, 0);
    /* This page has the same slot among the recent ones as the one before the hole. */
    assert_int_equal(hs_memory_unsigned(&it->memory, HOLE - 4 + HS_RECENT_PAGES * PAGE, 4), 0);
}

static void a_string_is_cut_to_fit(void **state)
{
    fixture *it = *state;
    char text[8];
    memcpy(it->bytes + PAGE - 2, "across", sizeof "across");
    hs_memory_string(&it->memory, BASE + PAGE - 2, text, sizeof text);
    assert_string_equal(text, "across");
    hs_memory_string(&it->memory, BASE + PAGE - 2, text, 4);
    assert_string_equal(text, "acr");
    hs_memory_string(&it->memory, HOLE, text, sizeof text);
    assert_string_equal(text, "");
}

static void wanted_pages_come_in_one_call(void **state)
{
    fixture *it = *state;
    hs_memory_want(&it->memory, BASE + PAGE - 1, 2);
    hs_memory_want(&it->memory, BASE, 8);
    hs_memory_want(&it->memory, HOLE, 2 * PAGE);
    assert_int_equal(it->calls, 0);
    hs_memory_fetch(&it->memory);
    assert_true(reads(it, BASE, 2 * PAGE));
    assert_false(reads(it, HOLE, 8));
    assert_true(reads(it, HOLE + PAGE, 8));
    hs_memory_want(&it->memory, BASE, 8);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->calls, 1);
    assert_int_equal(it->transfers, 4);
}

static void a_large_fetch_is_split_into_batches(void **state)
{
    fixture *it = *state;
    hs_memory_want(&it->memory, BASE, 1025 * PAGE);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->calls, 2);
    assert_int_equal(it->transfers, 1025);
}

static void reading_ahead_brings_the_next_pages(void **state)
{
    fixture *it = *state;
    it->memory.read_ahead = 3 * PAGE;
    assert_true(reads(it, BASE, 3 * PAGE));
    assert_int_equal(it->calls, 1);
    assert_int_equal(it->transfers, 3);
}

static void renewing_fetches_the_used_pages_in_order(void **state)
{
    fixture *it = *state;
    assert_true(reads(it, BASE + 5 * PAGE, 8) && reads(it, BASE, 8));
    uint8_t before = it->bytes[0]++;
    assert_int_equal(hs_memory_unsigned(&it->memory, BASE, 1), before);
    hs_memory_renew(&it->memory);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->last.address, BASE + 5 * PAGE);
    assert_true(reads(it, BASE + 5 * PAGE, 8) && reads(it, BASE, 8));
    assert_int_equal(it->calls, 3);
}

static void forgotten_pages_are_read_only_when_needed(void **state)
{
    fixture *it = *state;
    assert_true(reads(it, BASE, 2 * PAGE));
    it->bytes[0]++;
    hs_memory_forget(&it->memory);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->transfers, 2);
    assert_true(reads(it, BASE, 8));
    hs_memory_renew(&it->memory);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->transfers, 4);
}

static void a_sealed_cache_never_asks_the_target(void **state)
{
    fixture *it = *state;
    assert_true(reads(it, BASE + PAGE, 8));
    hs_memory_forget(&it->memory);
    assert_true(reads(it, BASE, 8));
    assert_false(reads(it, HOLE, 8));
    size_t calls = it->calls;
    it->memory.is_sealed = true;
    assert_true(reads(it, BASE + 100, 8));
    /* These two would fault without the seal too. */
    assert_false(reads(it, HOLE, 8) || reads(it, 0, 8));
    assert_int_equal(it->memory.misses, 0);
    hs_memory_want(&it->memory, BASE + 2 * PAGE, 8);
    hs_memory_fetch(&it->memory);
    assert_false(reads(it, BASE + PAGE, 8)); /* it is out of date */
    assert_false(reads(it, BASE + 2 * PAGE, 8));
    assert_int_equal(it->memory.misses, 2);
    assert_int_equal(it->calls, calls);
}

static void deferred_misses_are_fetched_by_quarters(void **state)
{
    fixture *it = *state;
    it->memory.defers_misses = true;
    assert_false(reads(it, BASE + PAGE / 4, 8) || reads(it, BASE + PAGE / 4 + 8, 8));
    assert_int_equal(it->calls, 0);
    hs_memory_fetch(&it->memory);
    assert_int_equal(it->bytes_read, PAGE / 4);
    assert_true(reads(it, BASE + PAGE / 4, PAGE / 4));
    assert_false(reads(it, BASE + PAGE / 2 - 1, 2));
    hs_memory_fetch(&it->memory);
    assert_true(reads(it, BASE + PAGE / 2 - 1, 2));
    assert_false(reads(it, BASE, 1));
    assert_int_equal(it->memory.misses, 0);
}

static void a_deferred_fault_is_not_asked_for_again(void **state)
{
    fixture *it = *state;
    it->memory.defers_misses = true;
    for (int round = 0; round < 3; round++) {
        assert_false(reads(it, HOLE, 8));
        hs_memory_fetch(&it->memory);
    }
    assert_int_equal(it->transfers, 1);
}

static void a_full_cache_starts_afresh(void **state)
{
    fixture *it = *state;
    it->memory.page_limit = 3;
    assert_true(reads(it, BASE, 3 * PAGE));
    assert_int_equal(it->memory.emptyings, 0);
    assert_true(reads(it, BASE + 3 * PAGE, 8));
    assert_int_equal(it->memory.emptyings, 1);
    assert_true(reads(it, BASE, 8));
    assert_int_equal(it->transfers, 5);
}

/* The target moves on, and the cache is told in one of its three ways. */
static void change_target(fixture *it)
{
    static void (*const ways[])(hs_memory *) = {hs_memory_renew, hs_memory_forget, hs_memory_empty};
    for (size_t i = random_below(7); i < sizeof it->bytes; i += 7)
        it->bytes[i]++;
    ways[random_below(HS_COUNT(ways))](&it->memory);
    it->memory.defers_misses = random_below(3) == 0;
    /* A deferred read needs all its pages at once. */
    it->memory.page_limit = it->memory.defers_misses ? 0 : random_below(6);
    it->memory.read_ahead = random_below(4) * PAGE;
}

static void it_reads_like_the_array(void **state)
{
    fixture *it = *state;
    for (int round = 0; round < 30000; round++) {
        hs_address address = BASE - PAGE + random_below((PAGES + 2) * PAGE);
        size_t size = 1 + random_below(random_below(4) ? 8 : 2 * PAGE);
        uint32_t choice = random_below(40);
        if (choice == 0) {
            change_target(it);
        } else if (choice < 5) {
            hs_memory_want(&it->memory, address, size);
        } else if (choice < 8) {
            hs_memory_fetch(&it->memory);
        } else {
            /* Each fetch brings one more of the three pages that it may touch. */
            for (int i = 0; it->memory.defers_misses && i < 3 && !reads(it, address, size); i++)
                hs_memory_fetch(&it->memory);
            assert_int_equal(reads(it, address, size), is_mapped(address, size));
            uint64_t number = 0;
            if (size <= 8 && is_mapped(address, size))
                memcpy(&number, it->bytes + (address - BASE), size);
            if (size <= 8)
                assert_int_equal(hs_memory_unsigned(&it->memory, address, size), number);
        }
    }
    assert_true(it->memory.emptyings > 100 && it->memory.faults > 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_GROUP(memory, TEST(a_page_is_read_once), TEST(a_read_may_cross_pages),
           TEST(a_fault_gives_zeros_and_is_remembered), TEST(a_string_is_cut_to_fit),
           TEST(wanted_pages_come_in_one_call), TEST(a_large_fetch_is_split_into_batches),
           TEST(reading_ahead_brings_the_next_pages),
           TEST(renewing_fetches_the_used_pages_in_order),
           TEST(forgotten_pages_are_read_only_when_needed),
           TEST(a_sealed_cache_never_asks_the_target),
           TEST(deferred_misses_are_fetched_by_quarters),
           TEST(a_deferred_fault_is_not_asked_for_again), TEST(a_full_cache_starts_afresh),
           TEST(it_reads_like_the_array))
