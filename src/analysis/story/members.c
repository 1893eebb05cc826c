/* Questions about the members of a trouble. */
#include "analysis/activity.h"
#include "analysis/story/story.h"

hs_thread_set hs_threads_of(hs_jvm_analysis *jvm, const hs_nodes *nodes)
{
    hs_thread_set threads = {0};
    HS_EACH (node, *nodes)
        HS_PUSH(&jvm->arena, threads, (*node)->thread);
    return threads;
}

hs_thread_set hs_members_that(hs_jvm_analysis *jvm, const hs_trouble *trouble, hs_node_test *test)
{
    hs_thread_set threads = {0};
    HS_EACH_MEMBER(node, trouble)
    if (test(node))
        HS_PUSH(&jvm->arena, threads, node->thread);
    return threads;
}

/* Among equals the farthest from the root wins, so that the whole chain is told. */
const hs_obstacle *hs_largest_obstacle(const hs_trouble *trouble, hs_node_test *test)
{
    const hs_obstacle *largest = NULL;
    HS_EACH_MEMBER(node, trouble)
    if (node->obstacle && (!test || test(node)) &&
        (!largest || node->obstacle->waiters.count >= largest->waiters.count))
        largest = node->obstacle;
    return largest;
}

double hs_longest_wait(const hs_nodes *nodes)
{
    double longest = HS_UNKNOWN;
    HS_EACH (node, *nodes)
        longest = (*node)->waited > longest ? (*node)->waited : longest;
    return longest;
}

/* One that is only kept in a variable, by a thread that has other things to do, is as good as lost.
 */
hs_pool_state hs_state_of_pool(const hs_obstacle *pool)
{
    const hs_resource *resource = pool->resource;
    if (!pool->next)
        return resource && !resource->is_guess && resource->used > 0 && !hs_has_room(resource)
                   ? HS_POOL_LEAKED
                   : HS_POOL_UNKNOWN;
    if (pool->next->obstacle == pool)
        return HS_POOL_NESTED;
    return hs_stack_has_role(pool->next->thread, HS_ROLE_OPENS_CONNECTION) ? HS_POOL_OPENING
                                                                           : HS_POOL_HELD;
}
