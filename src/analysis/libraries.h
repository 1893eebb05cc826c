/* What is known of Java libraries. Each has a file in libraries/, and a row in the list below. Its
 * rules give roles to methods; its waits say what a thread in a method waits on, and in which
 * fields the facts lie. A frame has the roles of all rules that match it, so their order does not
 * matter.
 */
#ifndef HS_ANALYSIS_LIBRARIES_H
#define HS_ANALYSIS_LIBRARIES_H

#include "model/resource.h"

/* Of two waits of one kind, that of the earlier library counts. */
// clang-format off
#define HS_LIBRARIES(ROW) \
    ROW(hs_akka) ROW(hs_c3p0) ROW(hs_caches) ROW(hs_commons_pool) \
    ROW(hs_disruptor) ROW(hs_frameworks) ROW(hs_hikari) ROW(hs_http_components) \
    ROW(hs_jboss_threads) ROW(hs_jdk) ROW(hs_jdk_http) ROW(hs_jdk_io) \
    ROW(hs_jetty) ROW(hs_kafka) ROW(hs_log4j) ROW(hs_logback) \
    ROW(hs_mariadb) ROW(hs_netty) ROW(hs_okhttp) ROW(hs_postgresql) \
    ROW(hs_quarkus) ROW(hs_spring_boot) ROW(hs_tomcat) ROW(hs_any_library)
// clang-format on

typedef enum {
    /* Whose code a frame is. All other Java code counts as the application's. */
    HS_ROLE_JDK_CODE,
    HS_ROLE_SERVER_CODE,
    HS_ROLE_LIBRARY_CODE, /* only for choosing the frames to show */
    /* Of the top frame. */
    HS_ROLE_TRANSFERS, /* its native methods do input or output */
    /* These count from the top of a stack down to the application's first frame. */
    HS_ROLE_SLEEPS,
    HS_ROLE_WAITS,
    HS_ROLE_AWAITS_SOCKET,
    HS_ROLE_LISTENS, /* for connections or events */
    HS_ROLE_AWAITS_WORK,
    HS_ROLE_TAKES_FROM_QUEUE,
    HS_ROLE_AWAITS_PARTIES, /* of a barrier */
    HS_ROLE_WRITES,
    HS_ROLE_READS_STREAM,
    HS_ROLE_WALKS_MAP, /* one that a race can tie into a ring */
    /* These count anywhere in a stack. */
    HS_ROLE_POOL_WORKER,
    HS_ROLE_EVENT_LOOP,
    /* The thread is there only so that the JVM does not exit, or to wait for what may never come.
     * A rule without a method also matches the object that a thread waits on. */
    HS_ROLE_KEEPS_ALIVE,
    HS_ROLE_SERVES_REQUEST, /* a piece of work that is meant to end */
    HS_ROLE_RUNS_SCHEDULED, /* the same, and later runs wait for it */
    HS_ROLE_AWAITS_REPLY,   /* a client, in the midst of an exchange */
    HS_ROLE_RUNS_STATEMENT,
    HS_ROLE_RECEIVES,    /* messages, whenever they may come */
    HS_ROLE_POLLS_PEER,  /* asks it for news, which it may hold back until it has some */
    HS_ROLE_COMPLETES,   /* runs the task of a future */
    HS_ROLE_SHARES_WORK, /* a part of a parallel computation */
    HS_ROLE_MATCHES_PATTERN,
    HS_ROLE_OPENS_CONNECTION, /* on a pool's behalf */
    HS_ROLE_LOGS,
    HS_ROLE_FEEDS_LOG, /* hands an event to a thread of the next role */
    HS_ROLE_DRAINS_LOG,
    HS_ROLE_AWAITS_LOAD, /* of a cache's entry, by a thread of the next role */
    HS_ROLE_LOADS,
    HS_ROLE_ACCEPTS_FOR_POLLER, /* a server needs a thread of the next role too */
    HS_ROLE_POLLS_FOR_ACCEPTOR, /* likewise */
    HS_ROLE_ACCEPTS,
    HS_ROLE_AWAITS_ROOM_TO_ACCEPT,
    HS_ROLE_RUNS_HOOKS,
    HS_ROLE_SELECTS,
    HS_ROLE_TAKES_LOCK, /* one that has a single owner */
    HS_ROLE_TAKES_READ_LOCK,
    HS_ROLE_AWAITS_CONDITION,
    HS_ROLE_UNLOCKS,
    HS_ROLE_RESERVES_DIRECT_MEMORY,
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

/* The frame is named as in a rule, and must be near the top of the stack; but that of an executor,
 * a pattern or a request may be anywhere. So may one of no kind, which adds its facts to a
 * socket's.
 *
 * The facts are paths from `object`; "" is the object itself. In "a.b|c.*.d", a dot leads to a
 * field, a bar to the way of another version, a star to each element or value, 0 to the first, and
 * a caret to each key. A field with a plus is followed again and again. As a number, a collection
 * is its size, several add up, and "a - b" is a difference. Whatever is missing is done without. */
typedef struct {
    const char *class_name, *method;
    hs_resource_kind kind;
    /* The ends of class names, divided by bars. Such an object is sought near the frame; for an
     * executor, near its worker's Thread. */
    const char *object;
    const char *identity; /* what all who wait for the same share; the object, if this is NULL */
    const char *name, *port, *local_port, *descriptor, *pid;
    const char *value;
    const char *timeout; /* milliseconds, or a Duration */
    const char *used, *limit, *queued;
    const char *holder;    /* a Thread */
    const char *completed; /* by this worker */
    const char *tasks;     /* that are queued; they are counted if there is no `queued` */
    /* A pool's entries; and from each, what only its borrower can reach other than through it. */
    const char *entries, *loan;
    /* When a request began, by System.currentTimeMillis or nanoTime; and what of its answer is
     * sent. */
    const char *began_ms, *began_ns, *sent;
    const char *title; /* to call it by; a pool's name follows */
    const char *advice;
} hs_wait_rule;

typedef struct {
    struct {
        const hs_rule *items;
        size_t count;
    } rules;
    struct {
        const hs_wait_rule *items;
        size_t count;
    } waits;
} hs_java_library;

#define HS_RULE_LIMIT 128 /* of one library */
#define HS_ROWS(array)                                                                             \
    {                                                                                              \
        array, HS_COUNT(array)                                                                     \
    }

#define HS_DEFINE_RULES(name, rules)                                                               \
    const hs_java_library name = {HS_ROWS(rules), {NULL, 0}};                                      \
    _Static_assert(HS_COUNT(rules) <= HS_RULE_LIMIT, "raise HS_RULE_LIMIT")
#define HS_DEFINE_RULES_AND_WAITS(name, rules, waits)                                              \
    const hs_java_library name = {HS_ROWS(rules), HS_ROWS(waits)};                                 \
    _Static_assert(HS_COUNT(rules) <= HS_RULE_LIMIT && HS_COUNT(waits) <= HS_RULE_LIMIT,           \
                   "raise HS_RULE_LIMIT")

#define HS_DECLARE_LIBRARY(name) extern const hs_java_library name;
HS_LIBRARIES(HS_DECLARE_LIBRARY)

#endif
