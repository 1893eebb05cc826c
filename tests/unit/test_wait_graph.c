/* Who holds the lock that a thread waits for, and the cycles among those waits. */
#include "dumps.h"
#include "unit.h"

#include "base/buffer.h"
#include "model/deadlocks.h"
#include "model/owners.h"

#define THREAD_LIMIT 12

/* A thread for each character, named a, b, c... Each holds a monitor, and waits for that of the
 * thread which its character names; for none if that is '-'. */
static hs_dump *graph_of(const char *waits)
{
    hs_dump *dump = new_dump();
    for (char name = 'a'; *waits; waits++, name++) {
        hs_thread *thread =
            add_thread(dump, (char[]){name, 0}, *waits == '-' ? "RUNNABLE" : "BLOCKED", "a.B.run");
        if (*waits != '-')
            add_lock(dump, thread, HS_LOCK_ENTERING, (uint64_t)*waits, OBJECT);
        add_lock(dump, thread, HS_LOCK_HELD, (uint64_t)name, OBJECT);
    }
    return dump;
}

/* "a(bc)" is a cycle of b and c, with a leading into it. */
static void assert_deadlocks(const hs_dump *dump, const char *expected)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_EACH (deadlock, dump->deadlocks) {
        for (size_t i = 0; i < deadlock->threads.count; i++)
            hs_buffer_format(&text, "%s%s", i == deadlock->cycle_start ? "(" : "",
                             deadlock->threads.items[i]->name);
        hs_buffer_add_char(&text, ')');
    }
    assert_string_equal(hs_buffer_text(&text), expected);
}

static void assert_graph(const char *waits, const char *expected)
{
    HS_AUTO_DUMP hs_dump *dump = graph_of(waits);
    link_dump(dump);
    assert_deadlocks(dump, expected);
}

static void a_chain_has_owners_and_no_deadlock(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("bc-");
    hs_thread **threads = dump->threads.items;
    link_dump(dump);
    assert_ptr_equal(threads[0]->wait.owner, threads[1]);
    assert_ptr_equal(threads[1]->wait.owner, threads[2]);
    assert_int_equal(threads[1]->wait.kind, HS_WAIT_MONITOR);
    assert_int_equal(threads[2]->wait.kind, HS_WAIT_NONE);
    assert_deadlocks(dump, "");
}

static void cycles_are_in_the_order_of_their_waits(void **state)
{
    (void)state;
    assert_graph("ba", "(ab)");
    assert_graph("cab", "(acb)");
    assert_graph("cdab-", "(ac)(bd)");
}

static void a_tail_is_listed_only_if_it_comes_first(void **state)
{
    (void)state;
    assert_graph("bcdc", "ab(cd)");
    assert_graph("baa", "(ab)");
    assert_graph("ccdc", "a(cd)");
}

static void reported_threads_are_followed_first(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("badc");
    hs_link_owners(dump);
    hs_find_deadlocks(dump, &(hs_threads){&dump->threads.items[3], 1, 1});
    assert_deadlocks(dump, "(dc)(ab)");
}

static void a_thread_does_not_deadlock_with_itself(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("a");
    hs_thread *thread = dump->threads.items[0];
    link_dump(dump);
    assert_null(thread->wait.owner);
    thread->wait.owner = thread;
    link_dump(dump);
    assert_deadlocks(dump, "");
}

static void an_owner_that_is_no_thread_is_a_deadlock_of_one(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("bz");
    hs_thread **threads = dump->threads.items;
    link_dump(dump);
    assert_deadlocks(dump, "");
    threads[0]->wait.owner = NULL;
    threads[0]->wait.unknown_owner = threads[1]->wait.unknown_owner = 0x99;
    link_dump(dump);
    assert_int_equal(threads[0]->wait.unknown_owner, 0); /* the stacks show who it is */
    assert_deadlocks(dump, "a(b)");
}

static hs_thread *add_parked(hs_dump *dump, uint64_t address, const char *class_name)
{
    hs_thread *thread = add_thread(dump, "parked", "WAITING", "sun.misc.Unsafe.park*");
    add_lock(dump, thread, HS_LOCK_PARKED_FOR, address, class_name);
    return thread;
}

static void an_ended_owner_keeps_its_wait(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = new_dump();
    hs_thread *thread = add_parked(dump, 1, "a.CustomSync");
    thread->wait = (hs_wait){HS_WAIT_SYNCHRONIZER, .owner_number = 77, .ended_owner = "gone"};
    link_dump(dump);
    assert_null(thread->wait.owner);
    assert_string_equal(thread->wait.ended_owner, "gone");
    assert_deadlocks(dump, "");
}

static void only_locks_are_waited_for_without_an_owner(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = new_dump();
    hs_thread *locking = add_parked(dump, 1, REENTRANT_LOCK);
    hs_thread *counting = add_parked(dump, 2, "java.util.concurrent.CountDownLatch$Sync");
    link_dump(dump);
    assert_int_equal(locking->wait.kind, HS_WAIT_SYNCHRONIZER);
    assert_int_equal(counting->wait.kind, HS_WAIT_NONE);
}

static void an_object_may_have_two_holders(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("--a");
    hs_thread *parked = add_parked(dump, 'a', REENTRANT_LOCK), **threads = dump->threads.items;
    HS_PUSH(&dump->arena, threads[1]->synchronizers, (hs_object){.address = 'a'});
    link_dump(dump);
    assert_ptr_equal(threads[2]->wait.owner, threads[0]);
    assert_ptr_equal(parked->wait.owner, threads[1]);
}

static void an_owner_s_id_counts_before_the_stacks(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("b--");
    hs_thread **threads = dump->threads.items;
    threads[0]->wait.owner_number = threads[2]->number;
    link_dump(dump);
    assert_ptr_equal(threads[0]->wait.owner, threads[2]);
}

static void a_monitor_is_given_up_in_wait(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("z");
    /* The second is compiled code, which does not say what it waits on. */
    for (int i = 0; i < 2; i++) {
        hs_thread *waiter = add_thread(dump, "waiter", "WAITING", "java.lang.Object.wait*");
        add_lock(dump, waiter, HS_LOCK_WAITING_ON, i ? 0 : 'z', OBJECT);
        add_lock(dump, waiter, HS_LOCK_HELD, 'z', OBJECT);
    }
    link_dump(dump);
    assert_null(dump->threads.items[0]->wait.owner);
    assert_int_equal(dump->threads.items[1]->wait.kind, HS_WAIT_NONE);
}

static void waits_that_were_read_are_not_derived(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("ba");
    dump->knows_waits = true;
    link_dump(dump);
    assert_deadlocks(dump, "");
}

static void a_lock_is_the_virtual_thread_s_and_not_its_carrier_s(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("c-a");
    hs_thread **threads = dump->threads.items, *carrier = threads[1], *carried = threads[2];
    carried->is_virtual = true;
    carrier->mounted = carried;
    add_lock(dump, carrier, HS_LOCK_HELD, 'c', OBJECT);
    threads[0]->wait.owner = carrier; /* as the JVM reports it */
    link_dump(dump);
    assert_deadlocks(dump, "(ac)");
}

static void a_cycle_does_not_pass_through_a_carrier(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("ba");
    link_dump(dump);
    dump->threads.items[1]->mounted = hs_new_thread(&dump->arena);
    link_dump(dump);
    assert_deadlocks(dump, "");
}

static void virtual_threads_are_added_by_id_with_their_carriers(void **state)
{
    (void)state;
    HS_AUTO_DUMP hs_dump *dump = graph_of("-");
    hs_thread first = {.number = 20}, second = {.number = 30}, mounted = second;
    dump->threads.items[0]->mounted = &mounted;
    hs_add_virtual_threads(dump, &(hs_threads){(hs_thread *[]){&second, &first}, 2, 2});
    assert_ptr_equal(hs_dump_thread(dump, 1), &first);
    assert_ptr_equal(hs_dump_thread(dump, 2), &second);
    assert_null(first.carrier);
    assert_ptr_equal(second.carrier, hs_dump_thread(dump, 0));
}

/* The length of the cycle that the thread is on, or 0; by walking the description alone. */
static size_t cycle_length(const char *waits, size_t start)
{
    size_t count = strlen(waits), at = start;
    for (size_t steps = 1; steps <= count && at < count && waits[at] != '-'; steps++) {
        at = (size_t)(waits[at] - 'a');
        if (at == start)
            return steps > 1 ? steps : 0;
    }
    return 0;
}

static void the_cycles_are_those_of_a_plain_search(void **state)
{
    (void)state;
    size_t with_several = 0;
    for (int round = 0; round < 5000; round++) {
        char waits[THREAD_LIMIT + 1] = "";
        uint32_t count = 1 + random_below(THREAD_LIMIT);
        for (size_t i = 0; i < count; i++) /* one letter is nobody's */
            waits[i] = (char)(random_below(8) ? 'a' + random_below(count + 1) : '-');
        HS_AUTO_DUMP hs_dump *dump = graph_of(waits);
        link_dump(dump);
        size_t lengths[THREAD_LIMIT] = {0};
        HS_EACH (deadlock, dump->deadlocks) {
            hs_thread_set cycle = hs_cycle_of(deadlock);
            for (size_t i = 0; i < cycle.count; i++) {
                int64_t index = cycle.items[i]->number - 1;
                assert_int_equal(waits[index], *cycle.items[(i + 1) % cycle.count]->name);
                lengths[index] += cycle.count;
            }
        }
        for (size_t i = 0; i < count; i++)
            assert_int_equal(lengths[i], cycle_length(waits, i));
        with_several += dump->deadlocks.count > 1;
    }
    assert_true(with_several > 50);
}

UNIT_GROUP(wait_graph, cmocka_unit_test(a_chain_has_owners_and_no_deadlock),
           cmocka_unit_test(cycles_are_in_the_order_of_their_waits),
           cmocka_unit_test(a_tail_is_listed_only_if_it_comes_first),
           cmocka_unit_test(reported_threads_are_followed_first),
           cmocka_unit_test(a_thread_does_not_deadlock_with_itself),
           cmocka_unit_test(an_owner_that_is_no_thread_is_a_deadlock_of_one),
           cmocka_unit_test(an_ended_owner_keeps_its_wait),
           cmocka_unit_test(only_locks_are_waited_for_without_an_owner),
           cmocka_unit_test(an_object_may_have_two_holders),
           cmocka_unit_test(an_owner_s_id_counts_before_the_stacks),
           cmocka_unit_test(a_monitor_is_given_up_in_wait),
           cmocka_unit_test(waits_that_were_read_are_not_derived),
           cmocka_unit_test(a_lock_is_the_virtual_thread_s_and_not_its_carrier_s),
           cmocka_unit_test(a_cycle_does_not_pass_through_a_carrier),
           cmocka_unit_test(virtual_threads_are_added_by_id_with_their_carriers),
           cmocka_unit_test(the_cycles_are_those_of_a_plain_search))
