/* Follows the waits to their roots. An obstacle with several holders is as good as its best one, so
 * the roots are taken in turn, and each clears what it can; what none clears leads into a cycle. */
#include "analysis/activity.h"
#include "analysis/graph/graph.h"
#include "base/sort.h"

typedef HS_LIST(hs_obstacle *) obstacles;

typedef struct {
    uint64_t order;
    hs_nodes roots;
} cause;

typedef struct {
    hs_jvm_analysis *jvm;
    hs_arena scratch;
    hs_map held; /* from a node to its obstacles */
    HS_LIST(cause *) causes;
} finder;

static bool is_root(const hs_node *node)
{
    return !node->obstacle || !node->obstacle->holders.count;
}

static bool holds_lock(const obstacles *held)
{
    for (size_t i = 0; held && i < held->count; i++)
        if (held->items[i]->is_lock)
            return true;
    return false;
}

/* The same for all threads that are held up by one thing. */
static uint64_t key_of_cause(const hs_node *node, const obstacles *held)
{
    const hs_resource *resource = node->thread->waits_on;
    const hs_frame *frame = hs_significant_frame(node->thread);
    uint64_t key = hs_mix(node->kind, (uint64_t)node->is_suspect << 1 | hs_has_moved(node));
    bool is_one_of_a_kind =
        node->kind == HS_FUTURE || node->kind == HS_THREAD || node->kind == HS_LATCH;
    if (node->failure) /* whether it is in an attempt, or between two */
        return hs_hash_text(hs_key_of_family(node->thread), node->failure->name);
    if (node->obstacle && !is_one_of_a_kind)
        return (uintptr_t)node->obstacle;
    if (node->is_polling && frame && !holds_lock(held))
        return hs_routine_hash(frame->routine);
    if (resource && resource->name && node->kind < HS_CHILD && !resource->is_inbound)
        return hs_hash_text(key, resource->name);
    if (holds_lock(held))
        return (uintptr_t)node;
    const hs_frame *top = hs_top_java_frame(hs_working_part(node->thread));
    if (hs_activity_of(node->thread) == HS_LOCKING && top) /* the lock is not named */
        key = hs_mix(key, (uint64_t)top->line);
    return hs_mix(hs_mix(key, hs_activity_of(node->thread)),
                  frame ? hs_routine_hash(frame->routine) : 0);
}

static void list_held(finder *state)
{
    HS_EACH (obstacle, state->jvm->graph.obstacles)
        HS_EACH (holder, (*obstacle)->holders) {
            obstacles *held = hs_map_get(&state->held, (uintptr_t)*holder);
            if (held || (held = hs_map_put(&state->scratch, &state->held, (uintptr_t)*holder,
                                           HS_NEW(&state->scratch, obstacles))))
                HS_PUSH(&state->scratch, *held, *obstacle);
        }
}

/* Those that move or are free come first; then suspects, and the larger causes. */
static void list_causes(finder *state)
{
    hs_map by_key = {0};
    HS_EACH (item, state->jvm->graph.nodes) {
        hs_node *node = *item;
        const obstacles *held = hs_map_get(&state->held, (uintptr_t)node);
        if (!is_root(node) || (node->is_idle && !held && !node->obstacle))
            continue;
        uint64_t key = node->is_idle ? (uintptr_t)node : key_of_cause(node, held);
        cause *found = hs_map_get(&by_key, key);
        if (!found) {
            uint64_t standing = node->is_idle || hs_has_moved(node) ? 0 : 2 - node->is_suspect;
            cause first = {.order =
                               standing << 62 | (uint64_t)INT32_MAX << 31 | state->causes.count};
            found = hs_arena_copy(&state->scratch, &first, 1, sizeof first);
            if (!hs_map_put(&state->scratch, &by_key, key, found) ||
                !HS_PUSH(&state->scratch, state->causes, found))
                return;
        }
        found->order -= (uint64_t)1 << 31;
        /* The first stands for them all, and one in an attempt shows more. */
        if (HS_PUSH(&state->jvm->arena, found->roots, node) && node->failure && node->kind &&
            !found->roots.items[0]->kind) {
            found->roots.items[found->roots.count - 1] = found->roots.items[0];
            found->roots.items[0] = node;
        }
    }
    HS_SORT_POINTERS(state->causes, order);
}

static void add_trouble(finder *state, hs_nodes roots, bool is_cycle)
{
    hs_arena *arena = &state->jvm->arena;
    hs_trouble *trouble = HS_NEW(arena, hs_trouble);
    if (!trouble || !HS_PUSH(arena, state->jvm->graph.troubles, trouble))
        return;
    *trouble = (hs_trouble){.roots = roots, .is_cycle = is_cycle};
    HS_EACH (root, roots)
        (*root)->trouble = trouble;
    HS_EACH_MEMBER(member, trouble)
    {
        const obstacles *held = hs_map_get(&state->held, (uintptr_t)member);
        for (size_t i = 0; held && i < held->count; i++) {
            hs_obstacle *obstacle = held->items[i];
            if (obstacle->next)
                continue;
            obstacle->next = member;
            HS_EACH (waiter, obstacle->waiters)
                if (!(*waiter)->trouble && HS_PUSH(arena, trouble->victims, *waiter))
                    (*waiter)->trouble = trouble;
        }
    }
}

/* Every holder of an obstacle that is left waits at one that is left. The cycle takes in the other
 * holders that wait just as one of its threads does. */
static void add_cycle(finder *state, hs_node *start, size_t visit)
{
    hs_node *node = start;
    for (; node->visit != visit; node = node->obstacle->holders.items[0])
        node->visit = visit;
    hs_nodes cycle = {0};
    for (; !node->is_in_cycle; node = node->obstacle->holders.items[0]) {
        node->is_in_cycle = true;
        HS_PUSH(&state->jvm->arena, cycle, node);
    }
    for (size_t i = 0, length = cycle.count; i < length; i++) {
        const hs_obstacle *obstacle = cycle.items[i]->obstacle;
        const hs_node *next = obstacle->holders.items[0];
        HS_EACH (holder, obstacle->holders)
            if (!(*holder)->is_in_cycle && (*holder)->kind == next->kind &&
                HS_PUSH(&state->jvm->arena, cycle, *holder))
                (*holder)->is_in_cycle = true;
    }
    add_trouble(state, cycle, true);
}

void hs_find_troubles(hs_jvm_analysis *jvm)
{
    finder state = {.jvm = jvm};
    list_held(&state);
    list_causes(&state);
    HS_EACH (item, state.causes)
        add_trouble(&state, (*item)->roots, false);
    size_t visit = 0;
    HS_EACH (node, jvm->graph.nodes)
        if (!(*node)->trouble && !is_root(*node) && !jvm->arena.failed && !state.scratch.failed)
            add_cycle(&state, *node, ++visit);
    jvm->arena.failed |= state.scratch.failed;
    hs_arena_free(&state.scratch);
}
