#include "unit.h"

#include "model/secrets.h"

#include <stdio.h>
#include <string.h>

static void names_that_suggest_a_secret(void **state)
{
    (void)state;
    const char *secret[] = {
        "db.password", "AWS_SECRET_ACCESS_KEY", "apiKey", "ssl.keyStorePassword", "auth", "my-pass",
        "SENTRY_DSN"};
    const char *open[] = {"user.name", "author", "proxy.bypass", "keyboard", "ssl.keyStore", ""};
    for (size_t i = 0; i < HS_COUNT(secret); i++)
        assert_true(hs_suggests_secret(secret[i], strlen(secret[i])));
    for (size_t i = 0; i < HS_COUNT(open); i++)
        assert_false(hs_suggests_secret(open[i], strlen(open[i])));
}

static void secrets_within_a_text(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"Shop --port=80 --token abc def --debug", "Shop --port=80 --token *** --debug"},
        {"jdbc:mysql://db/a?password=a&b&user=me", "jdbc:mysql://db/a?password=***&user=me"},
        {"redis://me:p@ss@cache:6379/0", "redis://me:***@cache:6379/0"},
        {"jdbc:oracle:thin:me/pw@db:1521", "jdbc:oracle:thin:me/***@db:1521"},
        {"http://host:8080/key", "http://host:8080/key"},
    };
    HS_AUTO_ARENA hs_arena arena = {0};
    for (size_t i = 0; i < HS_COUNT(cases); i++)
        assert_string_equal(hs_mask_within(&arena, cases[i][0]), cases[i][1]);
}

static void any_value_of_a_secret_name_is_masked_whole(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        HS_AUTO_ARENA hs_arena arena = {0};
        char value[] = "a://b:c@d -e key=\"f\";g=h&:oracle:", argument[100];
        mutate(value + 1, sizeof value - 2);
        snprintf(argument, sizeof argument, "-Ddb.secret=%s", value);
        assert_string_equal(hs_mask_argument(&arena, argument), "-Ddb.secret=" HS_MASK);
        const char *masked = hs_mask_within(&arena, value);
        assert_true(strstr(masked, HS_MASK) || strcmp(masked, value) == 0);
    }
}

UNIT_GROUP(secrets, cmocka_unit_test(names_that_suggest_a_secret),
           cmocka_unit_test(secrets_within_a_text),
           cmocka_unit_test(any_value_of_a_secret_name_is_masked_whole))
