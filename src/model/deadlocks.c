#include "model/deadlocks.h"

#include "base/map.h"

typedef struct {
    const hs_thread *start; /* of the chain that reached it first */
    size_t position;
} visit;

/* A thread that only leads into a cycle is part of the report if the chain starts at it. */
static void follow(hs_dump *dump, hs_arena *scratch, hs_map *visits, const hs_thread *start)
{
    hs_deadlock chain = {0};
    for (const hs_thread *thread = start; thread && !thread->mounted; thread = thread->wait.owner) {
        visit *seen = hs_map_get(visits, (uintptr_t)thread);
        if (seen && (seen->start != start || seen->position + 1 == chain.threads.count))
            return;
        if (!seen) {
            seen = hs_map_put(scratch, visits, (uintptr_t)thread, HS_NEW(scratch, visit));
            if (!seen || !HS_PUSH(scratch, chain.threads, thread))
                return;
            *seen = (visit){start, chain.threads.count - 1};
            if (!thread->wait.unknown_owner)
                continue;
        }
        chain.cycle_start = seen->position;
        chain.threads.items = hs_arena_copy(&dump->arena, chain.threads.items, chain.threads.count,
                                            sizeof(const hs_thread *));
        chain.threads.capacity = chain.threads.count;
        if (chain.threads.items)
            HS_PUSH(&dump->arena, dump->deadlocks, chain);
        return;
    }
}

void hs_find_deadlocks(hs_dump *dump, const hs_threads *first)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map visits = {0};
    for (size_t i = 0; first && i < first->count; i++)
        follow(dump, &scratch, &visits, first->items[i]);
    HS_EACH (thread, dump->threads)
        if ((*thread)->wait.owner || (*thread)->wait.unknown_owner)
            follow(dump, &scratch, &visits, *thread);
    dump->arena.failed |= scratch.failed;
}
