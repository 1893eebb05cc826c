/* What the compiler cannot check of the tables of words and of libraries. */
#include "dumps.h"
#include "unit.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/text.h"
#include "model/words.h"

/* Values below `first` stand for "none", and have no name. */
static void assert_distinct_names(hs_vocabulary *words, unsigned first, unsigned count)
{
    for (unsigned value = first; value < count; value++) {
        assert_non_null(words(value).name);
        for (unsigned earlier = first; earlier < value; earlier++)
            assert_string_not_equal(words(value).name, words(earlier).name);
    }
}

static void each_value_has_words_of_its_own(void **state)
{
    (void)state;
    assert_distinct_names(hs_lock_words, 0, HS_LOCK_ROLE_COUNT);
    assert_distinct_names(hs_end_words, 0, HS_END_COUNT);
    assert_distinct_names(hs_frame_words, 0, HS_FRAME_KIND_COUNT);
    assert_distinct_names(hs_source_words, 0, HS_SOURCE_COUNT);
    assert_distinct_names(hs_pin_words, 1, HS_PIN_REASON_COUNT);
    assert_distinct_names(hs_wait_words, 1, HS_WAIT_KIND_COUNT);
    assert_distinct_names(hs_coverage_words, 1, HS_VIRTUAL_COVERAGE_COUNT);
    assert_distinct_names(hs_resource_words, 1, HS_RESOURCE_KIND_COUNT);
    assert_distinct_names(hs_sender_words, 1, HS_SENDER_COUNT);
    assert_distinct_names(hs_use_words, 1, HS_USE_COUNT);
    for (hs_activity activity = 0; activity < HS_ACTIVITY_COUNT; activity++)
        assert_non_null(hs_activity_phrase(activity));
}

static bool has_role(const char *class_name, const char *method, hs_role role)
{
    return hs_frame_has_role(&(hs_frame){.routine = &(hs_routine){class_name, .name = method}},
                             role);
}

static void each_rule_is_found_and_each_role_has_one(void **state)
{
    (void)state;
#define ADDRESS_OF(name) &(name),
    const hs_java_library *libraries[] = {HS_LIBRARIES(ADDRESS_OF)};
    bool has_rule[HS_ROLE_COUNT] = {false};
    for (size_t i = 0; i < HS_COUNT(libraries); i++)
        HS_EACH (rule, libraries[i]->rules) {
            assert_true(*rule->class_name || *rule->method);
            assert_true(has_role(rule->class_name, rule->method, rule->role));
            has_rule[rule->role] = true;
        }
    for (hs_role role = 0; role < HS_ROLE_COUNT; role++)
        assert_true(has_rule[role]);
}

static void packages_match_at_the_start_and_classes_at_the_end(void **state)
{
    (void)state;
    assert_true(has_role("java.util.List", "add", HS_ROLE_JDK_CODE));
    assert_false(has_role("io.vertx.java.List", "add", HS_ROLE_JDK_CODE));
    assert_false(has_role("javassist.Loader", "run", HS_ROLE_JDK_CODE));
    assert_true(has_role("shaded.io.netty.channel.epoll.Native", "epollWait0", HS_ROLE_LISTENS));
    assert_false(has_role("io.netty.channel.epoll.Native$1", "epollWait", HS_ROLE_LISTENS));
    assert_false(has_role("io.netty.channel.epoll.Native", "epollCtl", HS_ROLE_LISTENS));
    assert_false(has_role("io.netty.channel.epoll.Native", "epollWait", HS_ROLE_SLEEPS));
    assert_false(has_role(NULL, NULL, HS_ROLE_AWAITS_WORK));
}

static bool is_idle(const char *stack)
{
    HS_AUTO_DUMP hs_dump *dump = new_dump();
    return hs_is_idle(add_thread(dump, "t", "WAITING", stack));
}

static void a_place_of_rest_counts_only_above_the_application(void **state)
{
    (void)state;
    assert_true(is_idle(
        "org.eclipse.jetty.A.poll org.eclipse.jetty.QueuedThreadPool.idleJobPoll app.B.run"));
    assert_false(is_idle("app.A.poll org.eclipse.jetty.QueuedThreadPool.idleJobPoll app.B.run"));
    assert_true(is_idle("java.util.BlockingQueue.take app.B.run"));
    assert_false(is_idle("java.util.BlockingQueue.take app.Pool.getConnection app.B.run"));
}

UNIT_GROUP(tables, cmocka_unit_test(each_value_has_words_of_its_own),
           cmocka_unit_test(each_rule_is_found_and_each_role_has_one),
           cmocka_unit_test(packages_match_at_the_start_and_classes_at_the_end),
           cmocka_unit_test(a_place_of_rest_counts_only_above_the_application))
