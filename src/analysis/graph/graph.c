#include "analysis/graph/graph.h"

#include "analysis/activity.h"
#include "analysis/graph/lock_holders.h"

static void join_pool(hs_jvm_analysis *jvm, hs_map *pools, hs_node *node)
{
    const hs_thread *thread = node->thread;
    /* Some servers lend workers to their acceptors and selectors for good. */
    if (thread->is_virtual || hs_is_carrier(thread) || !hs_is_pool_worker(thread) ||
        (hs_is_listening(thread) && !hs_is_event_loop(thread)))
        return;
    uint64_t key = thread->works_for && thread->works_for->identity ? thread->works_for->identity
                                                                    : hs_key_of_pool(thread);
    hs_worker_pool *pool = hs_map_get(pools, key);
    if (!pool && (pool = hs_map_put(&jvm->arena, pools, key, HS_NEW(&jvm->arena, hs_worker_pool))))
        HS_PUSH(&jvm->arena, jvm->graph.pools, pool);
    if (!pool)
        return;
    node->pool = pool;
    pool->resource = thread->works_for;
    pool->has_free_worker |=
        hs_awaits_work(thread) && !hs_stack_has_role(thread, HS_ROLE_KEEPS_ALIVE);
    if (thread->cpu_use <= HS_USE_WORKING && thread->completed_tasks > 0) {
        pool->finished_tasks += (double)thread->completed_tasks;
        pool->finished_cpu_ms += thread->cpu_ms;
    }
    HS_PUSH(&jvm->arena, pool->workers, node);
}

/* Leader and followers: they queue for their turn to wait for work, as the holder does. */
static bool is_follower(const hs_thread *thread)
{
    const hs_thread *leader = thread->wait.owner;
    const hs_frame *place = leader ? hs_significant_frame(thread) : NULL;
    if (!place || leader->wait.kind != HS_WAIT_NONE ||
        !(hs_is_listening(leader) || hs_is_near_top(leader, HS_ROLE_TAKES_FROM_QUEUE)) ||
        hs_awaited_kind(leader) == HS_POOL || hs_stack_has_role(thread, HS_ROLE_SERVES_REQUEST))
        return false;
    /* Outside any loop, a datagram is awaited as the answer to a request. */
    bool needs_loop = hs_is_pool_worker(thread) ||
                      (hs_is_listening(leader) && hs_is_near_top(leader, HS_ROLE_RECEIVES));
    HS_EACH (frame, leader->frames)
        if (hs_routine_hash(frame->routine) == hs_routine_hash(place->routine))
            return !needs_loop || thread->loop_depth != 0;
    return false;
}

/* A thread that waits for memory looks just like one that waits for a class. */
static bool is_initializing(const hs_jvm_analysis *jvm)
{
    HS_EACH (thread, jvm->threads)
        if (hs_initializer_frame(*thread))
            return true;
    return false;
}

typedef struct {
    hs_map pools;
    bool is_initializing;
} node_maker;

static void add_node(hs_jvm_analysis *jvm, node_maker *maker, const hs_thread *thread)
{
    hs_node *node = HS_NEW(&jvm->arena, hs_node);
    if (!hs_map_put(&jvm->arena, &jvm->graph.by_thread, (uintptr_t)thread, node))
        return;
    HS_PUSH(&jvm->arena, jvm->graph.nodes, node);
    node->thread = thread;
    node->kind = maker->is_initializing && hs_awaits_class(jvm->dump, thread)
                     ? HS_CLASS
                     : hs_awaited_kind(thread);
    node->is_idle = node->kind != HS_CLASS && (hs_is_idle(thread) || is_follower(thread));
    join_pool(jvm, &maker->pools, node);
}

/* A carrier has no wait of its own, if its virtual thread is listed. And a deadlock report may name
 * threads that the dump does not. */
static void add_nodes(hs_jvm_analysis *jvm)
{
    node_maker maker = {.is_initializing = is_initializing(jvm)};
    hs_map carriers = {0};
    HS_EACH (thread, jvm->threads)
        if ((*thread)->carrier)
            hs_mark(jvm, &carriers, (*thread)->carrier);
    HS_EACH (thread, jvm->threads)
        if (!hs_is_marked(&carriers, *thread))
            add_node(jvm, &maker, *thread);
    HS_EACH (deadlock, jvm->dump->deadlocks)
        HS_EACH (thread, deadlock->threads)
            if (!hs_node_of(&jvm->graph, *thread))
                add_node(jvm, &maker, *thread);
}

void hs_build_wait_graph(hs_jvm_analysis *jvm)
{
    add_nodes(jvm);
    hs_measure_waits(jvm);
    hs_find_obstacles(jvm);
    if (jvm->arena.failed)
        return;
    hs_judge_lock_holders(jvm);
    hs_find_pollers(jvm);
    HS_EACH (node, jvm->graph.nodes) {
        (*node)->is_suspect = hs_is_suspect(*node);
        (*node)->may_be_long_poll = hs_may_be_long_poll(*node);
    }
    hs_find_troubles(jvm);
    if (jvm->arena.failed)
        jvm->graph.troubles.count = 0;
    hs_judge_troubles(jvm);
}
