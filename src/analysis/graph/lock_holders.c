#include "analysis/graph/lock_holders.h"

#include "analysis/activity.h"
#include "analysis/roles.h"

/* The methods that threads are running in. The key of an unlocking stands for any. */
#define UNLOCKING_KEY 1

static hs_map running_places(hs_jvm_analysis *jvm)
{
    hs_map places = {0};
    HS_EACH (thread, jvm->threads) {
        if (!hs_is_in_state(*thread, "RUNNABLE"))
            continue;
        HS_EACH (frame, (*thread)->frames)
            hs_map_put(&jvm->arena, &places, hs_routine_hash(frame->routine), jvm);
        if (hs_stack_has_role(*thread, HS_ROLE_UNLOCKS))
            hs_map_put(&jvm->arena, &places, UNLOCKING_KEY, jvm);
    }
    return places;
}

/* A lock is also free for a moment while it passes from one thread to the next. */
static bool may_be_changing_hands(const hs_map *running, const hs_thread *waiter)
{
    const hs_frame *place = hs_significant_frame(waiter);
    return hs_map_get(running, UNLOCKING_KEY) ||
           (place && hs_map_get(running, hs_routine_hash(place->routine)));
}

/* Readers do not keep each other out, so those that queue have a writer before them. A lone one
 * may be about to go on. */
static bool has_blocked_readers(const hs_nodes *waiters)
{
    size_t readers = 0;
    HS_EACH (node, *waiters)
        readers += hs_is_reader((*node)->thread);
    return readers > 0 && waiters->count > 1;
}

static hs_holder_status status_of_holder(const hs_dump *dump, const hs_obstacle *lock,
                                         const hs_map *running)
{
    const hs_thread *first = lock->waiters.items[0]->thread;
    if (first->wait.ended_owner || first->wait.unknown_owner ||
        (lock->resource && lock->resource->is_abandoned))
        return HS_HOLDER_ENDED;
    if (first->wait.owner)
        return HS_HOLDER_KNOWN;
    if (hs_is_read_write_lock(lock))
        return has_blocked_readers(&lock->waiters) ? HS_HOLDER_BLOCKS_READERS : HS_HOLDER_UNKNOWN;
    bool lists_holders = first->has_synchronizers && first->wait.kind == HS_WAIT_SYNCHRONIZER &&
                         !dump->has_gaps && !dump->knows_waits;
    return lists_holders && !may_be_changing_hands(running, first) ? HS_HOLDER_MISSING
                                                                   : HS_HOLDER_UNKNOWN;
}

bool hs_is_read_write_lock(const hs_obstacle *obstacle)
{
    const hs_wait *wait = &obstacle->waiters.items[0]->thread->wait;
    return obstacle->is_lock && wait->kind == HS_WAIT_SYNCHRONIZER &&
           hs_is_shared_lock_class(wait->object.class_name);
}

void hs_judge_lock_holders(hs_jvm_analysis *jvm)
{
    hs_map running = jvm->graph.obstacles.count ? running_places(jvm) : (hs_map){0};
    HS_EACH (obstacle, jvm->graph.obstacles)
        if ((*obstacle)->is_lock)
            (*obstacle)->status = status_of_holder(jvm->dump, *obstacle, &running);
}
