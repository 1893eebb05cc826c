/* What is known of the methods of Java libraries. Each library has a file of rules in
 * libraries/, and a row in the list below. A frame has the roles of all rules that match it, so no
 * order matters. */
#ifndef HS_ANALYSIS_LIBRARIES_H
#define HS_ANALYSIS_LIBRARIES_H

#include "base/error.h"

#define HS_LIBRARIES(ROW)                                                                          \
    ROW(hs_akka_rules)                                                                             \
    ROW(hs_any_library_rules)                                                                      \
    ROW(hs_disruptor_rules)                                                                        \
    ROW(hs_hikari_rules)                                                                           \
    ROW(hs_jboss_threads_rules)                                                                    \
    ROW(hs_jdk_rules)                                                                              \
    ROW(hs_jetty_rules)                                                                            \
    ROW(hs_kafka_rules)                                                                            \
    ROW(hs_netty_rules)                                                                            \
    ROW(hs_quarkus_rules)                                                                          \
    ROW(hs_spring_boot_rules)                                                                      \
    ROW(hs_tomcat_rules)

typedef enum {
    /* Whose code a frame is. All other Java code counts as the application's. */
    HS_ROLE_JDK_CODE,
    HS_ROLE_SERVER_CODE,
    /* Of the top frame. */
    HS_ROLE_TRANSFERS, /* its native methods do input or output */
    /* These count from the top of a stack down to the application's first frame. */
    HS_ROLE_SLEEPS,
    HS_ROLE_WAITS,
    HS_ROLE_AWAITS_SOCKET,
    HS_ROLE_LISTENS, /* for connections or events */
    HS_ROLE_AWAITS_WORK,
    HS_ROLE_TAKES_FROM_QUEUE,
    /* These count anywhere in a stack. */
    HS_ROLE_POOL_WORKER,
    HS_ROLE_EVENT_LOOP,
    HS_ROLE_KEEPS_ALIVE, /* the thread is there only so that the JVM does not exit */
    HS_ROLE_BORROWS,     /* from a pool of connections or objects */
    HS_ROLE_SELECTS,
    HS_ROLE_USES_SOCKET,
    HS_ROLE_TAKES_LOCK, /* one that has a single owner */
    HS_ROLE_TAKES_READ_LOCK,
    HS_ROLE_AWAITS_CONDITION,
    HS_ROLE_UNLOCKS,
    HS_ROLE_PARKS_ON_CARRIER,
    HS_ROLE_COUNT
} hs_role;

typedef struct {
    /* With a dot at its end, a package and those below it. Otherwise the end of a class's name,
     * which still matches where a library is repackaged. */
    const char *class_name;
    const char *method; /* the start of its name */
    hs_role role;
} hs_rule;

typedef struct {
    const hs_rule *items;
    size_t count;
} hs_rules;

#define HS_RULE_LIMIT 128 /* of one library */

#define HS_DEFINE_RULES(name, array)                                                               \
    const hs_rules name = {array, HS_COUNT(array)};                                                \
    _Static_assert(HS_COUNT(array) <= HS_RULE_LIMIT, "raise HS_RULE_LIMIT")

#define HS_DECLARE_RULES(name) extern const hs_rules name;
HS_LIBRARIES(HS_DECLARE_RULES)

#endif
