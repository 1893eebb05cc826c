/* What each thread waits at, and who can clear it: as the heap has told, or else as the stacks
 * suggest. */
#include "analysis/activity.h"
#include "analysis/graph/graph.h"
#include "base/text.h"
#include "model/owners.h"

/* Each guess from stacks takes a pass over all threads. */
#define GUESS_LIMIT 64

typedef struct {
    hs_jvm_analysis *jvm;
    hs_map by_key, by_id, pools, initializers;
    bool awaits_class;
    size_t guesses;
} builder;

static const char *awaited_class(const hs_thread *thread)
{
    const hs_lock *lock = hs_awaited_lock(thread);
    return lock && lock->role == HS_LOCK_CLASS_INITIALIZATION ? lock->object.class_name : NULL;
}

static bool feeds_log(const hs_node *node)
{
    return !node->kind && hs_stack_has_role(node->thread, HS_ROLE_FEEDS_LOG);
}

/* 0 if it waits at nothing that another thread could clear. */
static uint64_t key_of_obstacle(const hs_node *node)
{
    const hs_thread *thread = node->thread;
    const hs_lock *lock = hs_awaited_lock(thread);
    if (hs_awaits_carrier(thread))
        return 1;
    if (thread->wait.owner || thread->wait.unknown_owner ||
        (thread->wait.kind != HS_WAIT_NONE && !node->is_idle)) {
        uint64_t address =
            thread->wait.object.address ? thread->wait.object.address : (uintptr_t)thread;
        return hs_mix(hs_mix(address, (uintptr_t)thread->wait.owner), thread->wait.kind) | 2;
    }
    if (node->is_idle || node->kind == HS_PATTERN || (node->kind < HS_POOL && !feeds_log(node)))
        return 0;
    uint64_t identity = thread->waits_on ? thread->waits_on->identity : 0;
    if (!identity && node->kind == HS_CLASS)
        identity =
            awaited_class(thread) ? hs_hash_text(1, awaited_class(thread)) : (uintptr_t)thread;
    /* A pool's waiters may each park on an object of their own. */
    if (!identity && node->kind == HS_POOL)
        identity = (uintptr_t)hs_match_wait(thread).rule;
    if (!identity)
        identity = lock && lock->object.address ? lock->object.address : hs_key_of_stack(thread);
    return hs_mix(identity, HS_WAIT_KIND_COUNT + node->kind) | 2;
}

static void add_holder(builder *state, hs_obstacle *obstacle, hs_node *holder)
{
    if (holder)
        HS_PUSH(&state->jvm->arena, obstacle->holders, holder);
}

static int hindrance_of(const hs_obstacle *obstacle, const hs_node *holder)
{
    if (holder->obstacle)
        return holder->obstacle == obstacle ? 5 : 4;
    if (holder->is_idle)
        return obstacle->kind == HS_READERS ? 3 : 0;
    return hs_has_moved(holder) ? 1 : 2;
}

/* Where all holders must be done, the one that is least likely to be stands for them. */
static void keep_worst_holder(hs_obstacle *obstacle)
{
    hs_node **holders = obstacle->holders.items;
    for (size_t i = 1; i < obstacle->holders.count; i++)
        if (hindrance_of(obstacle, holders[i]) > hindrance_of(obstacle, holders[0]))
            holders[0] = holders[i];
    obstacle->holders.count = obstacle->holders.count && hindrance_of(obstacle, holders[0]);
}

static void guess_by_role(builder *state, hs_obstacle *obstacle, hs_role role)
{
    hs_nodes found = {0};
    HS_EACH (node, state->jvm->graph.nodes)
        if ((*node)->obstacle != obstacle && !(*node)->is_idle &&
            hs_stack_has_role((*node)->thread, role))
            HS_PUSH(&state->jvm->arena, found, *node);
    obstacle->holders = found.count ? found : obstacle->holders;
    obstacle->is_guess = true;
}

/* A class whose initializer is on no stack has been claimed by a thread that still waits for one of
 * its supertypes. Where the class is not named, any initializer may be the one. */
static void guess_initializer(builder *state, hs_obstacle *obstacle)
{
    const hs_thread *waiter = obstacle->waiters.items[0]->thread;
    bool is_named = awaited_class(waiter);
    HS_EACH (node, state->jvm->graph.nodes)
        if ((*node)->obstacle != obstacle &&
            (is_named ? (*node)->kind == HS_CLASS && hs_initializer_frame(waiter)
                      : hs_initializer_frame((*node)->thread) != NULL))
            add_holder(state, obstacle, *node);
    obstacle->is_guess = true;
}

static void note_initializers(builder *state, hs_node *node)
{
    HS_EACH (frame, node->thread->frames)
        if (hs_is_initializer(frame))
            hs_map_put(&state->jvm->arena, &state->initializers,
                       hs_hash_text(HS_HASH_START, frame->routine->class_name), node);
}

/* The thread that runs the shutdown hooks joins each. Text does not say which threads those are. */
static void guess_hook(builder *state, hs_obstacle *obstacle)
{
    HS_EACH (node, state->jvm->graph.nodes)
        if ((*node)->thread->wait.owner == obstacle->waiters.items[0]->thread)
            add_holder(state, obstacle, *node);
    obstacle->is_guess = true;
}

static void guess_holders(builder *state, hs_obstacle *obstacle)
{
    const hs_thread *waiter = obstacle->waiters.items[0]->thread;
    if (state->guesses == GUESS_LIMIT)
        return;
    if (hs_stack_has_role(waiter, HS_ROLE_FEEDS_LOG))
        guess_by_role(state, obstacle, HS_ROLE_DRAINS_LOG);
    else if (hs_stack_has_role(waiter, HS_ROLE_AWAITS_LOAD))
        guess_by_role(state, obstacle, HS_ROLE_LOADS);
    else if (obstacle->kind == HS_POOL && (!obstacle->resource || obstacle->resource->is_guess))
        guess_by_role(state, obstacle, HS_ROLE_AWAITS_REPLY);
    else if (obstacle->kind == HS_CLASS)
        guess_initializer(state, obstacle);
    else if (obstacle->kind == HS_THREAD && !obstacle->resource &&
             hs_stack_has_role(waiter, HS_ROLE_RUNS_HOOKS))
        guess_hook(state, obstacle);
    else
        return;
    state->guesses++;
}

static void find_carried(builder *state, hs_obstacle *obstacle)
{
    HS_EACH (node, state->jvm->graph.nodes)
        if ((*node)->thread->carrier || hs_is_carrier((*node)->thread))
            add_holder(state, obstacle, *node);
}

static void find_holders(builder *state, hs_obstacle *obstacle)
{
    const hs_thread *waiter = obstacle->waiters.items[0]->thread;
    const hs_resource *resource = obstacle->resource;
    if (obstacle->is_carriers) {
        find_carried(state, obstacle);
        return;
    }
    if (waiter->wait.owner)
        add_holder(state, obstacle, hs_node_of(&state->jvm->graph, waiter->wait.owner));
    if (obstacle->kind == HS_CLASS && !resource && awaited_class(waiter))
        add_holder(
            state, obstacle,
            hs_map_get(&state->initializers, hs_hash_text(HS_HASH_START, awaited_class(waiter))));
    if (resource) {
        HS_EACH (id, resource->holders)
            add_holder(state, obstacle, hs_map_get(&state->by_id, (uint64_t)*id));
        const hs_worker_pool *pool =
            resource->kind == HS_EXECUTOR || resource->kind == HS_TERMINATION
                ? hs_map_get(&state->pools, resource->identity)
                : NULL;
        for (size_t i = 0; pool && i < pool->workers.count; i++)
            add_holder(state, obstacle, pool->workers.items[i]);
        obstacle->is_guess =
            resource->is_guess ||
            (resource->kind == HS_POOL &&
             ((int64_t)resource->holders.count < resource->used || hs_has_room(resource)));
    }
    if (obstacle->kind == HS_READERS || obstacle->kind == HS_TERMINATION)
        keep_worst_holder(obstacle);
    if (!obstacle->is_lock && (!obstacle->holders.count || (resource && resource->is_guess)) &&
        !(resource && resource->is_abandoned))
        guess_holders(state, obstacle);
}

static void place_waiter(builder *state, hs_node *node)
{
    hs_arena *arena = &state->jvm->arena;
    uint64_t key = key_of_obstacle(node);
    hs_obstacle *obstacle = key ? hs_map_get(&state->by_key, key) : NULL;
    if (key && !obstacle) {
        bool is_carriers = hs_awaits_carrier(node->thread);
        hs_obstacle first = {.is_lock = !is_carriers && (node->thread->wait.kind != HS_WAIT_NONE ||
                                                         node->thread->wait.owner),
                             .is_carriers = is_carriers,
                             .kind = feeds_log(node) && node->thread->wait.kind == HS_WAIT_NONE
                                         ? HS_FULL_QUEUE
                                         : node->kind,
                             .resource = is_carriers ? NULL : node->thread->waits_on};
        obstacle =
            hs_map_put(arena, &state->by_key, key, hs_arena_copy(arena, &first, 1, sizeof first));
        if (obstacle)
            HS_PUSH(arena, state->jvm->graph.obstacles, obstacle);
    }
    if (obstacle && HS_PUSH(arena, obstacle->waiters, node))
        node->obstacle = obstacle;
}

void hs_find_obstacles(hs_jvm_analysis *jvm)
{
    builder state = {.jvm = jvm};
    HS_EACH (node, jvm->graph.nodes) {
        place_waiter(&state, *node);
        state.awaits_class |= (*node)->kind == HS_CLASS;
        if ((*node)->thread->number > 0)
            hs_map_put(&jvm->arena, &state.by_id, (uint64_t)(*node)->thread->number, *node);
    }
    for (size_t i = 0; state.awaits_class && i < jvm->graph.nodes.count; i++)
        note_initializers(&state, jvm->graph.nodes.items[i]);
    HS_EACH (pool, jvm->graph.pools)
        if ((*pool)->resource && (*pool)->resource->identity)
            hs_map_put(&jvm->arena, &state.pools, (*pool)->resource->identity, *pool);
    for (size_t i = 0; i < jvm->graph.obstacles.count && !jvm->arena.failed; i++)
        find_holders(&state, jvm->graph.obstacles.items[i]);
}
