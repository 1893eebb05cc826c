/* A thread that waits by trying again and again always seems to have just moved. So does one that
 * works. What tells them apart is for how long it has been at one task, and the exceptions that it
 * keeps meeting. */
#include "analysis/activity.h"
#include "analysis/graph/graph.h"
#include "base/text.h"

/* Each turn may wake a thread several times, so a longer period would make too much of few. */
#define LONGEST_COUNTED_PERIOD 1.0
/* So many failures in a row are no passing fault, however quick. */
#define MANY_FAILURES 20

/* By how often a worker has woken for each task that it has finished, unless more is known. */
static double time_at_task(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    if (thread->serves)
        return thread->serves->age;
    double tasks = thread->completed_tasks > 0 ? (double)thread->completed_tasks + 1 : 1;
    double period =
        thread->wake_period < LONGEST_COUNTED_PERIOD ? thread->wake_period : LONGEST_COUNTED_PERIOD;
    double seconds = period > 0 ? (double)thread->wakes * period : 0;
    seconds = (seconds < thread->elapsed_seconds ? seconds : thread->elapsed_seconds) / tasks;
    return seconds > node->task_seconds ? seconds : node->task_seconds;
}

/* Where a consumer or a borrower is known, whether that one moves says all. */
static bool retries_in_vain(const hs_node *node)
{
    const hs_obstacle *obstacle = node->obstacle;
    if (!obstacle || obstacle->holders.count ||
        (node->kind != HS_POOL && node->kind != HS_FULL_QUEUE))
        return false;
    return node->thread->completed_tasks >= 0 || node->thread->serves ||
           (node->kind == HS_FULL_QUEUE && obstacle->resource);
}

/* It would be a timer like any other, if it did not keep a client or other tasks waiting. */
static bool hogs_worker(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    return thread->loop_depth > 0 && !node->kind &&
           (thread->serves || (hs_holds_up_queue(node) && thread->completed_tasks >= 0));
}

/* Its call will time out, and the peer has not sent a byte on that connection. */
static bool calls_mute_peer(const hs_node *node)
{
    const hs_resource *socket = node->thread->waits_on;
    return socket && socket->timeout > 0 && !socket->is_inbound &&
           (socket->kind == HS_CONNECT || socket->last_sender == HS_SENDER_ONLY_JVM);
}

static bool polls(const hs_jvm_analysis *jvm, const hs_node *node)
{
    if (node->thread->serves && node->thread->loop_depth > 0 && calls_mute_peer(node))
        return time_at_task(node) >= jvm->stuck_after &&
               node->thread->waits_on->timeout < jvm->stuck_after;
    return hs_is_in_state(node->thread, "TIMED_WAITING") &&
           time_at_task(node) >= jvm->stuck_after && (retries_in_vain(node) || hogs_worker(node));
}

/* One that has got through at last still has its old failures in its TLAB. */
static bool has_recovered(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    bool is_connected = node->kind == HS_SOCKET && !calls_mute_peer(node);
    return !thread->is_retrying && (hs_is_in_state(thread, "WAITING") ||
                                    (is_connected && !hs_is_timeout(thread->fails_with)));
}

/* Clients probe their idle connections with a timeout, and loops use one to look at a flag. */
static bool has_real_failures(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    const hs_resource *failure = thread->fails_with, *socket = thread->waits_on;
    if (!failure || node->waited < 0 || (socket && socket->is_inbound) || has_recovered(node))
        return false;
    return !failure->is_guess || thread->is_retrying ||
           (hs_is_timeout(failure) && calls_mute_peer(node));
}

static bool times_out_before_queue(const hs_node *node)
{
    return has_real_failures(node) && hs_is_timeout(node->thread->fails_with) &&
           hs_holds_up_queue(node);
}

/* A daemon that cannot reach its collector of metrics holds nobody up. */
static bool keeps_failing(const hs_jvm_analysis *jvm, const hs_node *node)
{
    const hs_thread *thread = node->thread;
    const hs_resource *failure = thread->fails_with;
    if (!has_real_failures(node) || failure->failures < 2)
        return false;
    if (times_out_before_queue(node))
        return true;
    if (thread->serves)
        return thread->serves->age >= jvm->stuck_after;
    if (thread->loop_depth == 0 || (thread->is_daemon && !node->pool))
        return false;
    double turn = thread->waits_on && thread->waits_on->timeout > 0 ? thread->waits_on->timeout
                                                                    : thread->wake_period;
    return failure->failures >= MANY_FAILURES ||
           (failure->failures >= HS_LEAST_FAILURES &&
            (failure->limit < 0 || ((double)failure->failures + 1) * turn >= jvm->stuck_after / 2));
}

/* The same for workers that are caught in one loop, wherever in it they stand. */
static uint64_t key_of_loop(const hs_node *node)
{
    const hs_frame *frame = hs_significant_frame(node->thread);
    return hs_mix((uintptr_t)node->pool, frame ? hs_routine_hash(frame->routine) : 0);
}

static bool may_poll(const hs_jvm_analysis *jvm, const hs_node *node)
{
    const hs_thread *thread = node->thread;
    return !node->is_idle && !node->is_polling && node->waited < jvm->stuck_after &&
           !hs_waits_for_lock(node) &&
           (hs_activity_of(thread) != HS_RUNNING ||
            (thread->is_retrying && hs_fails_without_spinning(thread)));
}

/* A small TLAB may show one timeout at most. Then two workers must have had one, from one peer. */
static bool shares_timeout(hs_jvm_analysis *jvm, hs_map *seen, hs_node *node)
{
    if (!times_out_before_queue(node) || !calls_mute_peer(node))
        return false;
    uint64_t key = hs_hash_text(key_of_loop(node), node->thread->waits_on->name);
    bool is_second = hs_map_get(seen, key);
    hs_map_put(&jvm->arena, seen, key, node);
    return is_second;
}

static bool calls_other_peer(const hs_node *node, const hs_node *twin)
{
    const hs_resource *own = node->thread->waits_on, *other = twin->thread->waits_on;
    return own && other && own->name && other->name && !hs_equal(own->name, other->name);
}

/* One whose TLAB has just been renewed, or that is in the midst of an attempt, shows less. */
static void follow_twins(const hs_jvm_analysis *jvm, const hs_map *loops)
{
    HS_EACH (item, jvm->graph.nodes) {
        hs_node *node = *item;
        const hs_node *twin = node->pool ? hs_map_get(loops, key_of_loop(node)) : NULL;
        if (!twin || node->failure || !(node->is_polling || may_poll(jvm, node)) ||
            calls_other_peer(node, twin) ||
            (!twin->failure && time_at_task(node) < jvm->stuck_after / 2))
            continue;
        node->waited = node->is_polling || twin->failure ? node->waited : twin->waited;
        node->failure = twin->failure;
        node->is_polling = true;
    }
}

void hs_find_pollers(hs_jvm_analysis *jvm)
{
    hs_map loops = {0}, timeouts = {0};
    HS_EACH (item, jvm->graph.nodes) {
        hs_node *node = *item;
        if (!may_poll(jvm, node))
            continue;
        if (keeps_failing(jvm, node) || shares_timeout(jvm, &timeouts, node))
            node->failure = node->thread->fails_with;
        else if (polls(jvm, node))
            node->waited = time_at_task(node);
        else
            continue;
        node->is_polling = true;
        if (hs_holds_up_queue(node) && (node->failure || !hs_map_get(&loops, key_of_loop(node))))
            hs_map_put(&jvm->arena, &loops, key_of_loop(node), node);
    }
    if (loops.count)
        follow_twins(jvm, &loops);
}
