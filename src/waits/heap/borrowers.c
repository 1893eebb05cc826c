/* No pool records who has borrowed an entry. But only its borrower can reach the connection other
 * than through the pool, since closing cuts that link. */
#include "waits/heap/awaited_objects.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/holders.h"
#include "waits/heap/nearby.h"

#include "analysis/roles.h"
#include "base/clock.h"

#include <limits.h>

#define SEARCH_DEPTH 6

typedef struct {
    hs_resource *pool;
    int64_t nearest; /* the id of a thread; 0 if none reaches it, or several do alike */
    unsigned depth;
} loan;

typedef struct {
    hs_map loans, barriers;
    HS_LIST(loan *) all;
    const hs_seen_thread *thread;
} loan_search;

static bool claim_loan(void *context, hs_address object, unsigned depth)
{
    loan_search *search = context;
    loan *found = hs_map_get(&search->loans, object);
    if (found && depth <= found->depth) {
        found->nearest = depth < found->depth ? search->thread->thread->number : 0;
        found->depth = depth;
    }
    return true;
}

static void list_loans(hs_heap_look *look, const hs_awaited *pool, loan_search *search)
{
    hs_arena *scratch = &look->reader->scratch;
    hs_addresses entries = hs_objects_at(look->reader, pool->object, pool->rule->entries);
    hs_map_put(scratch, &search->barriers, pool->object, look);
    HS_EACH (entry, entries) {
        hs_address lent = hs_object_at(look->reader, *entry, pool->rule->loan);
        loan *added = hs_arena_copy(scratch, &(loan){pool->resource, 0, UINT_MAX}, 1, sizeof(loan));
        hs_map_put(scratch, &search->barriers, *entry, look);
        hs_map_put(scratch, &search->barriers, lent, look);
        if (lent && hs_map_put(scratch, &search->loans, lent, added))
            HS_PUSH(scratch, search->all, added);
    }
    /* Without its entries, that nobody was found to hold them says nothing. */
    pool->resource->is_guess = !entries.count && pool->resource->used != 0;
}

/* A transaction manager keeps the connection in a ThreadLocal. */
static void search_from(hs_heap_look *look, const hs_seen_thread *seen, loan_search *search)
{
    hs_addresses roots = hs_roots_of_frames(look, seen, 0, SIZE_MAX);
    hs_addresses locals = roots.count ? hs_thread_local_entries(look, seen) : (hs_addresses){0};
    HS_EACH (entry, locals)
        HS_PUSH(&look->reader->scratch, roots, hs_object_at(look->reader, *entry, "value"));
    search->thread = seen;
    hs_search_near(look, &roots, &(hs_search){SEARCH_DEPTH, &search->barriers, claim_loan, search});
}

/* A pool that has room waits for whoever opens its connections. */
static void add_openers(hs_heap_look *look, const hs_awaited *pool)
{
    HS_EACH (item, look->seen) {
        if (!hs_stack_has_role((*item)->now, HS_ROLE_OPENS_CONNECTION))
            continue;
        hs_addresses roots = hs_roots_of_frames(look, *item, 0, SIZE_MAX);
        if (hs_find_near(look, &roots, pool->rule->object, 2) == pool->object)
            hs_add_holder(look, pool->resource, (*item)->thread->number);
    }
}

static bool is_waiter(const hs_seen_thread *seen)
{
    return seen->resource && seen->resource->kind == HS_POOL;
}

void hs_find_borrowers(hs_heap_look *look)
{
    loan_search search = {0};
    HS_EACH (item, look->awaited)
        if ((*item)->resource->kind == HS_POOL) {
            list_loans(look, *item, &search);
            if (hs_has_room((*item)->resource))
                add_openers(look, *item);
        }
    /* There may be too many waiters for the time that there is, so they come last. */
    for (int round = 0; round < 2 && search.all.count; round++)
        HS_EACH (item, look->seen)
            if (is_waiter(*item) == round)
                search_from(look, *item, &search);
    bool is_cut = hs_now() > look->reader->deadline;
    HS_EACH (item, search.all) {
        hs_add_holder(look, (*item)->pool, (*item)->nearest);
        (*item)->pool->is_guess |= is_cut;
    }
}
