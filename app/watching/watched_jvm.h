/* One JVM of a watch. It has a thread of its own, so that a slow analysis holds up no other. */
#ifndef WATCHING_WATCHED_JVM_H
#define WATCHING_WATCHED_JVM_H

#include "watching/hooks.h"

/* What the threads of a watch share. */
typedef struct {
    const cli_arguments *arguments;
    hs_options *options;
    int64_t interval;
    watch_log log;
    watch_store store;
    watch_hooks hooks;
    int news; /* an eventfd, by which they wake the main thread */
    atomic_bool has_failing_finding;
    atomic_bool has_seen_jvm, has_missed_jvm; /* the latter: one of which no dump could be had */

    pthread_mutex_t lock;
    pthread_cond_t orders_changed;
    struct watch_orders {
        unsigned captures;    /* that have been asked for so far */
        bool prints_analysis; /* of a capture */
        bool is_stopping;
    } orders;
} watch_shared;

typedef struct watch_jvm watch_jvm;

/* `info` describes it. */
hs_error *watch_start_jvm(watch_shared *shared, const hs_jvm_info *info, watch_jvm **jvm);
/* Its thread has ended, or is about to: the JVM has exited, or the watch stops. */
bool watch_is_jvm_done(const watch_jvm *jvm);
/* Frees it; unless its thread is still at work by `deadline`, which gives false. */
bool watch_join_jvm(watch_jvm *jvm, int64_t deadline);

#endif
