/* The summary of a trouble: who waits for what, held by whom, and so on to the root. */
#include "analysis/activity.h"
#include "analysis/story/story.h"
#include "analysis/wait_text.h"
#include "model/labels.h"

#define LINKS_TOLD 5

static void say_nodes(hs_jvm_analysis *jvm, const hs_nodes *nodes)
{
    hs_thread_set threads = hs_threads_of(jvm, nodes);
    hs_say_threads(jvm, &threads);
}

static void say_awaited(hs_jvm_analysis *jvm, const hs_obstacle *obstacle)
{
    if (obstacle->is_carriers)
        hs_say(jvm, "a carrier");
    else if (obstacle->status == HS_HOLDER_BLOCKS_READERS)
        hs_say(jvm, "a read-write lock");
    else
        hs_add_awaited(&jvm->sentence, obstacle->waiters.items[0]->thread, obstacle->kind);
}

/* What leads from an obstacle to those who can clear it. */
static const char *link_of(const hs_obstacle *obstacle)
{
    if (obstacle->is_carriers)
        return "all of which are pinned by";
    switch (obstacle->kind) {
    case HS_READERS:
        return "with its read lock held by";
    case HS_POOL:
        return hs_state_of_pool(obstacle) == HS_POOL_OPENING ? "being opened by"
                                                             : "with its connections held by";
    case HS_FULL_QUEUE:
        return "emptied by";
    case HS_THREAD:
        return "that is";
    case HS_FUTURE:
    case HS_CLASS:
        return "run by";
    case HS_EXECUTOR:
    case HS_TERMINATION:
        return "behind";
    case HS_LATCH:
        return "to be opened by";
    default:
        return "held by";
    }
}

/* The holder that stands for them all, and each other one that is stuck just as it is. */
static hs_nodes holders_in(hs_jvm_analysis *jvm, const hs_obstacle *obstacle)
{
    const hs_node *next = obstacle->next;
    hs_nodes found = {0};
    hs_map listed = {0};
    HS_PUSH(&jvm->arena, found, obstacle->next);
    hs_mark(jvm, &listed, next->thread);
    HS_EACH (item, obstacle->holders) {
        hs_node *holder = *item;
        if (holder->trouble == next->trouble && hs_next_node(holder) == hs_next_node(next) &&
            holder->kind == next->kind && !hs_is_marked(&listed, holder->thread) &&
            HS_PUSH(&jvm->arena, found, holder))
            hs_mark(jvm, &listed, holder->thread);
    }
    return found;
}

static void say_what_is_missing(hs_jvm_analysis *jvm, const hs_node *root)
{
    const hs_obstacle *obstacle = root->obstacle;
    const hs_resource *resource = obstacle->resource;
    const hs_wait *wait = &root->thread->wait;
    const char *ended = resource && obstacle->is_lock ? resource->name : wait->ended_owner;
    if (ended)
        hs_say(jvm, "; its %s, \"%s\", has ended without unlocking it",
               resource ? "reader" : "owner", ended);
    else if (obstacle->is_lock && obstacle->status == HS_HOLDER_ENDED)
        hs_say(jvm, "; no live thread holds it");
    else if (obstacle->status == HS_HOLDER_MISSING)
        hs_say(
            jvm,
            "; no thread in the dump holds it: its owner has probably ended without unlocking it%s",
            jvm->dump->release >= 21 ? ", or is a virtual thread" : "");
    else if (obstacle->is_lock && hs_is_shared_lock_class(wait->object.class_name))
        hs_say(jvm,
               "; the dump does not say who holds it, which may be a thread that waits for it");
    else if (obstacle->is_lock)
        hs_say(jvm, "; the dump does not say who holds it%s",
               wait->kind == HS_WAIT_SYNCHRONIZER && !root->thread->has_synchronizers &&
                       !jvm->dump->knows_waits
                   ? " (-l would)"
                   : "");
    else if (resource && obstacle->kind == HS_POOL && hs_state_of_pool(obstacle) == HS_POOL_LEAKED)
        hs_say(jvm,
               "; all %" PRId64
               " are in use, but no thread works with any: they have probably leaked",
               resource->used);
    else if (resource && obstacle->kind == HS_FULL_QUEUE)
        hs_say(jvm, "; no thread takes from it: its consumer %s",
               resource->is_abandoned || resource->facts.count ? "has died"
                                                               : "is missing, or has died");
    else if (obstacle->kind == HS_LATCH && hs_holds_up_queue(root))
        hs_say(jvm, "; if the queued tasks are to open it, no worker is left to run them");
    else if (obstacle->kind == HS_FUTURE && root->pool && !root->pool->has_free_worker &&
             (!root->pool->resource || root->pool->resource->queued != 0))
        hs_say(jvm, "; if that task is queued in the same pool, no worker is left to run it");
    else if (resource && obstacle->kind == HS_FUTURE)
        hs_say(jvm, "; no thread was found to run it, nor a queue that holds it");
    else if (resource && obstacle->kind == HS_SEMAPHORE)
        hs_say(jvm, "; no thread was found that holds one: they may have leaked");
}

/* "is reading from 10.0.4.7:5432 in shop.Stock.reserve, with no timeout, for 14 min" */
static void say_root(hs_jvm_analysis *jvm, const hs_trouble *trouble, const hs_nodes *roots)
{
    const hs_node *root = roots->items[0];
    const hs_resource *resource = root->thread->waits_on;
    hs_say(jvm, roots->count == 1 ? "is " : "are ");
    if (root->is_idle && root->pool && trouble->victims.count) {
        const hs_node *victim = trouble->victims.items[0];
        hs_say(jvm, "idle in its pool");
        if (hs_waits_for_lock(victim))
            hs_say(jvm, ": a task has leaked the lock, by ending without unlocking it");
        else if (victim->kind == HS_FULL_QUEUE)
            hs_say(jvm, ": the task that was to read has ended");
        return;
    }
    hs_say_doing(jvm, root->thread);
    if (root->is_polling)
        hs_say(jvm, " again and again%s",
               root->thread->loop_depth ? ", in a loop that retries" : "");
    hs_add_wait_details(&jvm->sentence, root->thread, root->failure ? 0 : hs_longest_wait(roots));
    if (root->failure)
        hs_say(jvm, "; attempts fail with %s", hs_or_unknown(root->failure->name));
    if (resource && resource->state && resource->pid > 0)
        hs_say(jvm, "; that process %s", resource->state);
    const hs_resource *likely = trouble->is_proven ? NULL : root->thread->may_wait_on;
    if (likely && likely->kind == HS_SOCKET)
        hs_say(jvm, "; the wait is probably for %s, whose connection fell silent as it began",
               hs_or_unknown(likely->name));
    else if (likely)
        hs_say(jvm,
               "; the wait is probably for a file lock on %s, held by process %" PRId64 " (%s)",
               hs_or_unknown(likely->name), likely->pid, hs_or_unknown(likely->program));
    else if (root->obstacle)
        say_what_is_missing(jvm, root);
    else if (hs_is_in_state(root->thread, "BLOCKED"))
        hs_say(jvm, "; the dump does not say who holds the monitor");
}

static void say_self_wait(hs_jvm_analysis *jvm, const hs_trouble *trouble,
                          const hs_obstacle *obstacle)
{
    bool is_one = trouble->roots.count == 1;
    say_nodes(jvm, &trouble->roots);
    hs_say(jvm, is_one ? " waits for " : " wait for ");
    say_awaited(jvm, obstacle);
    hs_say_place(jvm, trouble->roots.items[0]->thread);
    if (obstacle->kind == HS_POOL)
        hs_say(jvm,
               ", and %s already holds one: borrowed twice, in nested calls, none will come back",
               is_one ? "it" : "each");
    else if (obstacle->kind == HS_EXECUTOR)
        hs_say(jvm, ": it is in %s own pool's queue, and no other worker is left to run it",
               is_one ? "its" : "their");
    else if (obstacle->kind == HS_READERS)
        hs_say(jvm, " while it holds the read lock itself, which cannot be upgraded");
    else
        hs_say(jvm, ", which only %s can provide", is_one ? "it" : "they");
    hs_say(jvm, "; that is a deadlock");
}

static void say_cycle(hs_jvm_analysis *jvm, const hs_trouble *trouble)
{
    const hs_node *first = trouble->roots.items[0];
    bool is_one_obstacle = true, are_locks = true;
    HS_EACH (node, trouble->roots) {
        is_one_obstacle &= (*node)->obstacle == first->obstacle;
        are_locks &= hs_waits_for_lock(*node);
    }
    if (is_one_obstacle) {
        say_self_wait(jvm, trouble, first->obstacle);
        return;
    }
    say_nodes(jvm, &trouble->roots);
    hs_say(jvm, " are %sdeadlocked", trouble->is_proven || are_locks ? "" : "probably ");
    const hs_node *node = first;
    for (int i = 0; i < LINKS_TOLD && node; i++) {
        hs_say(jvm, i ? ", which" : ": ");
        if (!i)
            hs_say_thread(jvm, node->thread);
        hs_say(jvm, " waits");
        hs_say_place(jvm, node->thread);
        hs_say(jvm, " for ");
        say_awaited(jvm, node->obstacle);
        hs_say(jvm, ", %s ", link_of(node->obstacle));
        node = hs_next_node(node);
        hs_say_thread(jvm, node->thread);
        node = node->obstacle == first->obstacle ? NULL : node;
    }
    hs_say(jvm, node ? ", and so on" : "");
}

void hs_say_chain(hs_jvm_analysis *jvm, const hs_trouble *trouble, const hs_obstacle *start)
{
    if (trouble->is_cycle) {
        say_cycle(jvm, trouble);
        return;
    }
    hs_nodes subjects = start ? start->waiters : trouble->roots;
    say_nodes(jvm, &subjects);
    hs_say(jvm, " ");
    int links = 0;
    for (const hs_obstacle *obstacle = start; obstacle && obstacle->next;
         obstacle = obstacle->next->obstacle) {
        bool is_last = !hs_next_node(obstacle->next);
        if (++links >= LINKS_TOLD && !is_last)
            continue;
        hs_say(jvm, "wait%s %sfor ", subjects.count == 1 ? "s" : "",
               links > LINKS_TOLD ? "through others " : "");
        say_awaited(jvm, obstacle);
        bool is_guess = obstacle->is_guess && (obstacle->kind != HS_POOL || !obstacle->resource ||
                                               obstacle->resource->is_guess);
        hs_say(jvm, ", %s%s ", is_guess ? "probably " : "", link_of(obstacle));
        subjects = holders_in(jvm, obstacle);
        if (!subjects.count)
            return;
        say_nodes(jvm, &subjects);
        hs_say(jvm, ", which ");
    }
    say_root(jvm, trouble, &subjects);
}
