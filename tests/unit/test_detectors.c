/* Each detector, just below and at its thresholds. */
#include "dumps.h"
#include "unit.h"

#include "analysis/findings.h"

#include <stdio.h>

#define NAMES_SHOWN 5
#define WORK "app.Shop.work"
#define PARK "sun.misc.Unsafe.park* "
#define SLEEP "java.lang.Thread.sleep* "
#define SOCKET_READ "java.net.SocketInputStream.socketRead0* "
#define LATCH "java.util.concurrent.CountDownLatch.await "
#define IN_POOL " java.util.concurrent.ThreadPoolExecutor.runWorker"
#define FREE_WORKER PARK "java.util.concurrent.ThreadPoolExecutor.getTask" IN_POOL
#define READ_LOCK "java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock.lock "

/* Of the first finding that the last check saw. */
static char summary[512], method[64];
static size_t victims;

static const char *describe(hs_buffer *text, hs_dump *const *dumps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        link_dump(dumps[i]);
    hs_analysis *analysis;
    assert_null(hs_analyze((const hs_dump *const *)dumps, count, &analysis));
    const hs_finding *finding;
    for (size_t i = 0; (finding = hs_analysis_finding(analysis, i)); i++) {
        hs_buffer_format(text, "%s%s:", i ? "; " : "", hs_finding_kind(finding));
        for (size_t j = 0; j < finding->threads.count && j < NAMES_SHOWN; j++)
            hs_buffer_format(text, " %s", finding->threads.items[j]->name);
        if (finding->threads.count > NAMES_SHOWN)
            hs_buffer_format(text, " +%zu", finding->threads.count - NAMES_SHOWN);
    }
    finding = hs_analysis_finding(analysis, 0);
    snprintf(summary, sizeof summary, "%s", finding ? finding->summary : "");
    snprintf(method, sizeof method, "%s",
             finding && finding->frame ? hs_frame_method(finding->frame) : "");
    victims = finding ? finding->victims.count : 0;
    hs_analysis_free(analysis);
    return hs_buffer_text(text);
}

/* `expected` is "kind: thread thread; kind: thread". Macros, so that a failure has the test's line.
 */
#define assert_findings(expected, ...)                                                             \
    do {                                                                                           \
        HS_AUTO_BUFFER hs_buffer found = {0};                                                      \
        hs_dump *series[] = {__VA_ARGS__};                                                         \
        assert_string_equal(describe(&found, series, HS_COUNT(series)), expected);                 \
    } while (0)
#define assert_said(phrase) assert_non_null(strstr(summary, phrase))

/* Its name is `prefix` and its id. */
static hs_thread *add_numbered(hs_dump *dump, const char *prefix, const char *state,
                               const char *stack)
{
    return add_thread(dump, hs_arena_format(&dump->arena, "%s%zu", prefix, dump->threads.count + 1),
                      state, stack);
}

static hs_thread *add_holder(hs_dump *dump, uint64_t monitor)
{
    hs_thread *thread = add_thread(dump, "holder", "TIMED_WAITING", SLEEP "app.Shop.query");
    add_lock(dump, thread, HS_LOCK_HELD, monitor, OBJECT);
    return thread;
}

/* `held` may be 0. */
static hs_thread *add_blocked(hs_dump *dump, uint64_t wanted, uint64_t held)
{
    hs_thread *thread = add_numbered(dump, "b", "BLOCKED", WORK);
    add_lock(dump, thread, HS_LOCK_ENTERING, wanted, OBJECT);
    if (held)
        add_lock(dump, thread, HS_LOCK_HELD, held, OBJECT);
    return thread;
}

static hs_thread *add_parked(hs_dump *dump, const char *lock_class, const char *stack)
{
    hs_thread *thread = add_numbered(dump, "p", "WAITING", stack);
    add_lock(dump, thread, HS_LOCK_PARKED_FOR, 0x100, lock_class);
    return thread;
}

static void crash(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = add_thread(dump, "main", "RUNNABLE", "app.Shop.fault " WORK);
    assert_findings("", dump);
    dump->crash.thread = thread;
    dump->crash.signal = "SIGSEGV";
    assert_findings("crash: main", dump);
    assert_said("\"main\" crashed the JVM with SIGSEGV.");
    dump->crash.frames = (hs_frames){thread->frames.items + 1, 1, 1};
    assert_findings("crash: main", dump);
    assert_string_equal(method, "work");
}

static void safepoint(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = add_thread(dump, "spinner", "RUNNABLE", WORK);
    assert_findings("", dump);
    thread->holds_up_safepoint = true;
    thread->cpu_percent = 100; /* which this finding accounts for */
    assert_findings("safepoint: spinner", dump);
}

static void deadlock(void **state)
{
    hs_dump *dump = *state;
    add_blocked(dump, 2, 1);
    assert_findings("", dump);
    hs_thread *other = add_thread(dump, "other", "BLOCKED", "app.Shop.refund");
    add_lock(dump, other, HS_LOCK_ENTERING, 1, OBJECT);
    add_lock(dump, other, HS_LOCK_HELD, 2, OBJECT);
    assert_findings("deadlock: b1 other", dump);
    assert_string_equal(method, "work");
    add_blocked(dump, 1, 0);
    add_blocked(dump, 1, 0);
    assert_findings("deadlock: b1 other", dump);
    add_blocked(dump, 1, 0);
    assert_findings("deadlock: b1 other", dump);
    assert_int_equal(victims, 3);
}

static void orphaned_monitor(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = add_blocked(dump, 1, 0);
    assert_findings("", dump);
    thread->wait.unknown_owner = 0x99;
    assert_findings("orphaned_lock: b1", dump);
}

static void orphaned_lock_of_a_known_owner(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = add_parked(dump, REENTRANT_LOCK, PARK WORK);
    assert_findings("", dump);
    thread->wait.ended_owner = "quitter";
    assert_findings("orphaned_lock: p1", dump);
    assert_said("its owner, \"quitter\", has ended");
}

static void orphaned_lock_that_nobody_lists(void **state)
{
    hs_dump *dump = *state;
    add_parked(dump, REENTRANT_LOCK, PARK WORK)->has_synchronizers = true;
    assert_findings("orphaned_lock: p1", dump);
    assert_said("probably");
    dump->has_gaps = true;
    assert_findings("", dump);
    dump->has_gaps = false;
    hs_thread *runner = add_thread(dump, "next", "RUNNABLE", WORK);
    assert_findings("", dump);
    runner->state = "WAITING";
    assert_findings("orphaned_lock: p1", dump);
    add_thread(dump, "last", "RUNNABLE", "java.util.AbstractQueuedSynchronizer.release");
    assert_findings("", dump);
}

static void contention_for_one_lock(void **state)
{
    hs_dump *dump = *state;
    add_holder(dump, 1);
    add_blocked(dump, 1, 0);
    add_blocked(dump, 1, 0);
    assert_findings("", dump);
    add_blocked(dump, 1, 0);
    assert_findings("contention: holder b2 b3 b4", dump);
    assert_said("held by \"holder\", which is sleeping in app.Shop.query.");
}

static void contention_leads_to_the_root(void **state)
{
    hs_dump *dump = *state;
    add_holder(dump, 1);
    add_blocked(dump, 1, 2);
    for (int i = 0; i < 3; i++)
        add_blocked(dump, 2, 0);
    assert_findings("contention: b2 b3 b4 b5", dump);
    assert_said(
        "held by \"b2\", which waits for the monitor of a java.lang.Object, held by \"holder\"");
    assert_string_equal(method, "query");
}

static void contention_through_several_locks(void **state)
{
    hs_dump *dump = *state;
    add_holder(dump, 1);
    add_blocked(dump, 1, 2);
    add_blocked(dump, 2, 3);
    assert_findings("", dump);
    add_blocked(dump, 3, 0);
    assert_findings("contention: holder b2 b3 b4", dump);
    assert_int_equal(victims, 3);
}

static void contention_with_no_known_holder(void **state)
{
    hs_dump *dump = *state;
    for (int i = 0; i < 3; i++) {
        assert_findings("", dump);
        add_parked(dump, REENTRANT_LOCK, PARK WORK);
    }
    assert_findings("contention: p1 p2 p3", dump);
    assert_said("(-l would)");
}

static void contention_with_no_lock_data(void **state)
{
    hs_dump *dump = *state;
    add_numbered(dump, "b", "BLOCKED", WORK)->frames.items->line = 2;
    for (int i = 0; i < 3; i++) {
        assert_findings("", dump);
        add_numbered(dump, "b", "BLOCKED", WORK);
    }
    assert_findings("contention: b2 b3 b4", dump);
}

static void readers_behind_a_waiting_writer(void **state)
{
    hs_dump *dump = *state;
    add_parked(dump, READ_WRITE_LOCK, PARK READ_LOCK WORK);
    assert_findings("", dump);
    add_parked(dump, READ_WRITE_LOCK, PARK WORK);
    assert_findings("read_write_lock: p2 p1", dump);
    assert_said("Readers queue behind a writer");
}

static void readers_behind_an_unnamed_writer(void **state)
{
    hs_dump *dump = *state;
    for (int i = 0; i < 2; i++)
        add_parked(dump, READ_WRITE_LOCK, PARK READ_LOCK WORK);
    assert_findings("read_write_lock: p1 p2", dump);
    assert_said("the dump does not say who holds it");
}

static void writers_alone_are_no_queue_of_readers(void **state)
{
    hs_dump *dump = *state;
    add_numbered(dump, "may-be-reading-", "RUNNABLE", WORK);
    for (int i = 0; i < 3; i++) {
        assert_findings("", dump);
        add_parked(dump, READ_WRITE_LOCK, PARK WORK);
    }
    assert_findings("contention: p2 p3 p4", dump);
}

static void readers_behind_a_holding_writer(void **state)
{
    hs_dump *dump = *state;
    hs_thread *writer = add_holder(dump, 1);
    HS_PUSH(&dump->arena, writer->synchronizers, (hs_object){.address = 0x100});
    const char *expected[] = {"", "read_write_lock: holder p2 p3", "contention: holder p2 p3 p4"};
    for (size_t i = 0; i < HS_COUNT(expected); i++) {
        add_parked(dump, READ_WRITE_LOCK, PARK READ_LOCK WORK);
        assert_findings(expected[i], dump);
    }
}

static void add_class_waiter(hs_dump *dump, const char *class_name, const char *stack)
{
    add_lock(dump, add_numbered(dump, "c", "RUNNABLE", stack), HS_LOCK_CLASS_INITIALIZATION, 0,
             class_name);
}

static void initializers_that_wait_for_each_other(void **state)
{
    hs_dump *dump = *state;
    add_class_waiter(dump, "app.Egg", "app.Hen.<clinit>");
    assert_findings("", dump);
    add_class_waiter(dump, "app.Hen", "app.Egg.<clinit>");
    assert_findings("class_initialization: c1 c2", dump);
    assert_said("class-initialization deadlock");
}

static void an_initializer_that_keeps_others_waiting(void **state)
{
    hs_dump *dump = *state;
    hs_thread *initializer = add_thread(dump, "hen", "WAITING", PARK "app.Hen.<clinit>");
    add_class_waiter(dump, "app.Hen", WORK);
    assert_findings("class_initialization: hen c2", dump);
    initializer->state = "TIMED_WAITING";
    add_class_waiter(dump, "app.Hen", WORK);
    assert_findings("", dump);
    /* Some releases name no class, and only the header shows the wait. */
    add_numbered(dump, "c", "RUNNABLE", WORK)->status = "in Object.wait()";
    assert_findings("class_initialization: hen c2 c3 c4", dump);
}

static void a_pool_whose_workers_wait(void **state)
{
    hs_dump *dump = *state;
    add_numbered(dump, "w", "WAITING", PARK WORK IN_POOL);
    assert_findings("", dump);
    add_numbered(dump, "w", "WAITING", PARK WORK IN_POOL);
    assert_findings("stalled_pool: w1 w2", dump);
    add_numbered(dump, "w", "RUNNABLE", WORK IN_POOL);
    assert_findings("", dump);
    add_numbered(dump, "w", "WAITING", PARK WORK IN_POOL);
    assert_findings("stalled_pool: w1 w2 w4", dump);
    assert_said("3 of the 4 workers");
}

static void a_pool_whose_workers_may_be_slow(void **state)
{
    hs_dump *dump = *state;
    for (int i = 0; i < 4; i++) {
        assert_findings("", dump);
        add_numbered(dump, "w", "RUNNABLE", SOCKET_READ WORK IN_POOL);
    }
    add_numbered(dump, "another-pool-", "WAITING", FREE_WORKER);
    assert_findings("stalled_pool: w1 w2 w3 w4", dump);
    add_numbered(dump, "w", "WAITING", FREE_WORKER);
    assert_findings("", dump);
}

static void a_pool_behind_a_lock_is_only_contention(void **state)
{
    hs_dump *dump = *state;
    for (int i = 0; i < 3; i++)
        add_parked(dump, REENTRANT_LOCK, PARK WORK IN_POOL);
    assert_findings("contention: p1 p2 p3", dump);
}

static void pinned(void **state)
{
    hs_dump *dump = *state;
    hs_thread *carrier = add_thread(dump, "carrier", "WAITING", "jdk.internal.vm.Continuation.run");
    hs_thread *waiting = add_thread(dump, "waiting", "WAITING", PARK WORK);
    hs_thread *running = add_thread(dump, "running", "RUNNABLE", WORK);
    waiting->is_virtual = running->is_virtual = true;
    carrier->mounted = waiting;
    running->pin.reason = HS_PIN_MONITOR;
    assert_findings("", dump);
    waiting->pin.reason = HS_PIN_MONITOR;
    waiting->pin.frame = 1;
    assert_findings("pinned: waiting carrier", dump);
    assert_said("pinned by a monitor in app.Shop.work");
}

static void pinned_by_its_stack_alone(void **state)
{
    hs_dump *dump = *state;
    hs_thread *carrier = add_thread(dump, "carrier", "WAITING", "jdk.internal.vm.Continuation.run");
    carrier->mounted =
        add_thread(dump, "mounted", NULL, PARK "java.lang.VirtualThread.parkOnCarrierThread " WORK);
    dump->threads.count--; /* jstack shows it only under its carrier */
    assert_findings("pinned: mounted carrier", dump);
}

static void cpu_of_a_family(void **state)
{
    hs_dump *dump = *state;
    hs_thread *first = add_numbered(dump, "t", "RUNNABLE", WORK);
    add_thread(dump, "C2 CompilerThread0", "RUNNABLE", "")->cpu_percent = 100;
    first->cpu_percent = 29.9;
    assert_findings("", dump);
    first->cpu_percent = 30;
    assert_findings("cpu: t1", dump);
    assert_said("uses 30% of a CPU");
    first->cpu_percent = 26;
    hs_thread *second = add_numbered(dump, "t", "RUNNABLE", WORK);
    second->cpu_percent = 4.9;
    assert_findings("", dump);
    second->cpu_percent = 5;
    assert_findings("cpu: t1 t3", dump);
    assert_said("use 31% of a CPU");
}

static void cpu_that_is_short(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = add_numbered(dump, "t", "RUNNABLE", WORK);
    thread->wants_cpu = true;
    thread->cpu_percent = 4.9;
    assert_findings("", dump);
    thread->cpu_percent = 5;
    assert_findings("cpu: t1", dump);
    assert_said("all that it is given");
}

static hs_thread *with_times(hs_thread *thread, double cpu_ms, double elapsed_seconds)
{
    thread->cpu_ms = cpu_ms;
    thread->elapsed_seconds = elapsed_seconds;
    return thread;
}

static void cpu_over_a_life(void **state)
{
    hs_dump *dump = *state;
    hs_thread *thread = with_times(add_numbered(dump, "t", "RUNNABLE", WORK), 299, 0.5);
    assert_findings("", dump);
    thread->cpu_ms = 300;
    assert_findings("cpu: t1", dump);
    assert_said("used 60% of a CPU");
    thread->state = "WAITING";
    assert_findings("", dump);
}

static void cpu_between_dumps(void **state)
{
    hs_dump *earlier = *state;
    HS_AUTO_DUMP hs_dump *later = new_dump();
    with_times(add_numbered(earlier, "t", "RUNNABLE", WORK), 9000, 10);
    hs_thread *thread = with_times(add_numbered(later, "t", "RUNNABLE", WORK), 9299, 11);
    assert_findings("", earlier, later);
    thread->cpu_ms = 9300;
    assert_findings("cpu: t1", earlier, later);
}

static void add_many(hs_dump *dump, int count, const char *prefix, const char *stack)
{
    for (int i = 0; i < count; i++)
        add_numbered(dump, prefix, "WAITING", stack);
}

static void runaway_threads(void **state)
{
    hs_dump *dump = *state;
    add_many(dump, 249, "t", PARK WORK);
    add_numbered(dump, "t", "WAITING", PARK WORK)->is_virtual = true;
    assert_findings("", dump);
    add_many(dump, 1, "t", PARK WORK);
    assert_findings("runaway_threads: t1 t2 t3 t4 t5 +245", dump);
}

static void runaway_workers(void **state)
{
    hs_dump *dump = *state;
    add_many(dump, 999, "w", FREE_WORKER);
    assert_findings("", dump);
    add_many(dump, 1, "w", FREE_WORKER);
    assert_findings("runaway_threads: w1 w2 w3 w4 w5 +995", dump);
}

static void runaway_pools(void **state)
{
    hs_dump *dump = *state;
    for (int pool = 0; pool < 10; pool++) {
        assert_findings("", dump);
        add_many(dump, 30, hs_arena_format(&dump->arena, "%d-", pool), FREE_WORKER);
    }
    assert_findings("runaway_threads: 0-1 0-2 0-3 0-4 0-5 +295", dump);
    assert_said("never shut down");
}

static void no_progress(void **state)
{
    hs_dump *earlier = *state;
    HS_AUTO_DUMP hs_dump *later = new_dump();
    add_numbered(earlier, "t", "WAITING", PARK LATCH WORK)->cpu_ms = 0;
    hs_thread *thread = add_numbered(later, "t", "WAITING", PARK LATCH WORK);
    add_numbered(earlier, "idle", "WAITING", FREE_WORKER);
    add_numbered(later, "idle", "WAITING", FREE_WORKER);
    thread->cpu_ms = 0.05;
    assert_findings("", later);
    assert_findings("no_progress: t1", earlier, later);
    thread->cpu_ms = 0.06;
    assert_findings("", earlier, later);
    later->pause = 1; /* a stop costs the thread a little */
    thread->cpu_ms = 0.19;
    assert_findings("no_progress: t1", earlier, later);
    thread->cpu_ms = 0.21;
    assert_findings("", earlier, later);
    thread->cpu_ms = 0;
    thread->frames.items[1].line++;
    assert_findings("", earlier, later);
}

static void a_timer_may_stand_still_unless_it_is_waited_for(void **state)
{
    hs_dump *earlier = *state;
    HS_AUTO_DUMP hs_dump *later = new_dump();
    add_holder(earlier, 1)->cpu_ms = 1;
    add_holder(later, 1)->cpu_ms = 1;
    earlier->instant = 0;
    later->instant = 10000;
    assert_findings("", earlier, later);
    add_blocked(later, 1, 0);
    assert_findings("contention: holder b2", earlier, later);
}

static void findings_are_by_rank_and_then_by_size(void **state)
{
    hs_dump *dump = *state;
    add_thread(dump, "spinner", "RUNNABLE", WORK)->holds_up_safepoint = true;
    add_blocked(dump, 2, 1);
    add_blocked(dump, 1, 2);
    add_blocked(dump, 4, 3);
    add_blocked(dump, 5, 4);
    add_blocked(dump, 3, 5);
    assert_findings("deadlock: b4 b5 b6; deadlock: b2 b3; safepoint: spinner", dump);
}

static void a_partial_last_dump_adds_only_another_kind(void **state)
{
    hs_dump *whole = *state;
    HS_AUTO_DUMP hs_dump *partial = new_dump();
    partial->has_gaps = true;
    add_thread(whole, "t", "RUNNABLE", WORK)->cpu_percent = 50;
    hs_thread *thread = add_thread(partial, "t", "RUNNABLE", WORK);
    thread->cpu_percent = 90;
    assert_findings("cpu: t", whole, partial);
    assert_said("50%");
    thread->holds_up_safepoint = true;
    assert_findings("cpu: t; safepoint: t", whole, partial);
}

static int set_up(void **state)
{
    *state = new_dump();
    return 0;
}

static int tear_down(void **state)
{
    hs_dump_free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_GROUP(detectors, TEST(crash), TEST(safepoint), TEST(deadlock), TEST(orphaned_monitor),
           TEST(orphaned_lock_of_a_known_owner), TEST(orphaned_lock_that_nobody_lists),
           TEST(contention_for_one_lock), TEST(contention_leads_to_the_root),
           TEST(contention_through_several_locks), TEST(contention_with_no_known_holder),
           TEST(contention_with_no_lock_data), TEST(readers_behind_a_waiting_writer),
           TEST(readers_behind_an_unnamed_writer), TEST(writers_alone_are_no_queue_of_readers),
           TEST(readers_behind_a_holding_writer), TEST(initializers_that_wait_for_each_other),
           TEST(an_initializer_that_keeps_others_waiting), TEST(a_pool_whose_workers_wait),
           TEST(a_pool_whose_workers_may_be_slow), TEST(a_pool_behind_a_lock_is_only_contention),
           TEST(pinned), TEST(pinned_by_its_stack_alone), TEST(cpu_of_a_family),
           TEST(cpu_that_is_short), TEST(cpu_over_a_life), TEST(cpu_between_dumps),
           TEST(runaway_threads), TEST(runaway_workers), TEST(runaway_pools), TEST(no_progress),
           TEST(a_timer_may_stand_still_unless_it_is_waited_for),
           TEST(findings_are_by_rank_and_then_by_size),
           TEST(a_partial_last_dump_adds_only_another_kind))
