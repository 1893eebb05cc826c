/* What the unit tests share. Their random input is seeded, so a failure repeats. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A number below `limit`. */
uint32_t random_below(uint32_t limit);
/* Changes a few of the bytes. */
void mutate(void *data, size_t size);

typedef struct unit_group {
    const char *name;
    int (*run)(void); /* gives the number of failures */
    struct unit_group *next;
} unit_group;

void register_group(unit_group *group);

/* Ends each file of tests: UNIT_GROUP(map, cmocka_unit_test(a), cmocka_unit_test(b)) */
#define UNIT_GROUP(name, ...)                                                                      \
    static int run_##name##_group(void)                                                            \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests_name(#name, tests, NULL, NULL);                              \
    }                                                                                              \
    __attribute__((constructor)) static void register_##name##_group(void)                         \
    {                                                                                              \
        static unit_group group = {#name, run_##name##_group, NULL};                               \
        register_group(&group);                                                                    \
    }

#endif
