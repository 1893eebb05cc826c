/* The threads that a freeze need not stop.
 *
 * A thread that was on no processor from its listing until after the pause had, in the pause, the
 * stack that it had before. The kernel's counts prove that; a snapshot for which they do not is
 * thrown away. Which threads to try it with is only a guess, and affects nothing but speed. */
#ifndef HS_SNAPSHOT_SLEEPERS_H
#define HS_SNAPSHOT_SLEEPERS_H

#include "access/live/freeze.h"
#include "snapshot/query.h"

typedef enum {
    HS_SPARE_NONE,
    HS_SPARE_DATED, /* the Java threads among the query's `sleepers` */
    HS_SPARE_QUIET, /* all that are not likely to wake */
} hs_sparing;

/* Zero-initialise, and set the first two. */
typedef struct {
    hs_sparing sparing;
    /* Threads that have been given a processor this often are taken to wake soon; or 0. */
    int64_t restless_runs;
    int64_t listing_time, listing_tick;
    int64_t check_time; /* that the last look at all of them took */
    size_t spared_count;
    bool spares_restless;
    bool is_quiet; /* none of those that are spared is likely to be woken soon */
} hs_sleep_plan;

/* Lists the target's threads, and spares those that sleep. */
hs_error *hs_list_sleepers(hs_snapshot *snapshot, const hs_query *query, hs_sleep_plan *plan);
/* Some time later: stops sparing those that have woken, and those that are likely to. */
void hs_rule_out_restless(hs_snapshot *snapshot, hs_sleep_plan *plan);
/* The same only for those whose time to wake has come near, which takes no reading. */
void hs_rule_out_due(hs_snapshot *snapshot);
/* On a busy JVM, many have woken by then; but most of those sleep again, and will for some time.
 * Returns whether it has spared any, which must then be read. */
bool hs_spare_again(hs_snapshot *snapshot, hs_sleep_plan *plan);
/* The proof needs a tick of the scheduler between the listing and the freeze. */
void hs_await_tick(const hs_sleep_plan *plan);
/* Just before the freeze, with the Java threads listed: the same for those that must be stopped for
 * their registers. */
void hs_settle_on_sleepers(hs_snapshot *snapshot, const hs_query *query, hs_sleep_plan *plan);

/* The proof, once all else has been read. False if any spared thread has changed. */
bool hs_have_all_slept(hs_snapshot *snapshot);
/* The same within the freeze, which takes in those that have. Gives their number. On failure, the
 * freeze has ended. */
hs_error *hs_stop_woken(hs_snapshot *snapshot, hs_freeze *freeze, size_t *count,
                        int64_t *least_runs);

#endif
