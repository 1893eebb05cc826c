/* Who is to complete a future, or to empty a queue. */
#include "waits/heap/awaited_objects.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/holders.h"
#include "waits/heap/nearby.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/clock.h"
#include "base/text.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/values/object_fields.h"

#define STAGE_DEPTH 16
#define STAGE_LIMIT 100000
#define USE_DEPTH 3

typedef struct {
    const hs_seen_thread *runner;
    hs_resource *executor; /* whose queue has the task */
} completer;

/* The fields that lead from a task to the futures which its end completes. */
static bool leads_on(const char *field)
{
    static const char *const names[] = {"dep",    "stack",     "next",        "base",
                                        "task",   "runnable",  "futureValue", "callable",
                                        "this$0", "completer", "delegate"};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (hs_equal(field, names[i]))
            return true;
    return false;
}

/* java.util.concurrent, and its like in Guava and Netty; or Guava's cache. */
static bool is_of_futures(const hs_class *class)
{
    return strstr(class->name, ".concurrent.") || strstr(class->name, ".cache.");
}

static void claim_stages(hs_reader *reader, hs_map *completers, hs_address object, completer *who,
                         int depth)
{
    const hs_class *class = hs_class_of(reader, object);
    if (!class || depth > STAGE_DEPTH || completers->count > STAGE_LIMIT ||
        hs_map_get(completers, object) || !hs_map_put(&reader->scratch, completers, object, who))
        return;
    /* A queued lambda that has captured a future is most likely there to complete it. */
    bool is_closure = who->executor && depth < 3;
    hs_object_fields fields = hs_instance_fields(reader, class);
    HS_EACH (field, fields)
        if (hs_is_reference_type(field->descriptor) &&
            ((leads_on(field->name) &&
              (is_of_futures(field->holder) || (who->executor && depth < 2))) ||
             (is_closure && hs_after(field->name, "arg$") &&
              strstr(field->type, "CompletableFuture"))))
            claim_stages(reader, completers, hs_load_oop(reader, object + field->offset), who,
                         depth + 1);
}

static completer *new_completer(hs_reader *reader, completer who)
{
    return hs_arena_copy(&reader->scratch, &who, 1, sizeof who);
}

static hs_map list_completers(hs_heap_look *look)
{
    hs_reader *reader = look->reader;
    hs_map completers = {0};
    HS_EACH (item, look->seen) {
        completer *who =
            (*item)->roots.count ? new_completer(reader, (completer){*item, NULL}) : NULL;
        HS_EACH (root, (*item)->roots) {
            const hs_frame *frame = hs_thread_frame((*item)->now, root->frame);
            if (who && frame && hs_frame_has_role(frame, HS_ROLE_COMPLETES))
                claim_stages(reader, &completers, root->object, who, 0);
        }
    }
    HS_EACH (item, look->executors) {
        hs_addresses tasks = hs_objects_at(reader, (*item)->object, (*item)->rule->tasks);
        completer *who = new_completer(reader, (completer){NULL, (*item)->resource});
        HS_EACH (task, tasks)
            if (who)
                claim_stages(reader, &completers, *task, who, 0);
    }
    return completers;
}

static bool lacks_server(const hs_resource *resource)
{
    hs_resource_kind kind = resource->kind;
    return (kind == HS_FUTURE || kind == HS_FULL_QUEUE || kind == HS_SEMAPHORE ||
            kind == HS_LATCH) &&
           (resource->is_guess || !resource->holders.count) && !resource->is_abandoned;
}

static void find_completers(hs_heap_look *look)
{
    hs_map completers = {0};
    bool are_listed = false;
    HS_EACH (item, look->seen) {
        hs_resource *future = (*item)->resource;
        if (!future || future->kind != HS_FUTURE || future->holders.count)
            continue;
        if (!are_listed)
            completers = list_completers(look);
        are_listed = true;
        const completer *who = hs_map_get(&completers, future->identity);
        if (who && who->executor)
            (*item)->resource = who->executor;
        else if (who && who->runner != *item)
            hs_add_holder(look, future, who->runner->thread->number);
    }
}

typedef struct {
    hs_heap_look *look;
    hs_map wanted;
    bool wants_queue;
    const hs_seen_thread *thread;
    bool skips_latches;
} use_search;

static bool note_user(void *context, hs_address object, unsigned depth)
{
    use_search *search = context;
    hs_reader *reader = search->look->reader;
    if (depth == USE_DEPTH && hs_is_instance(reader, object, "Semaphore|CountDownLatch"))
        object = hs_object_at(reader, object, "sync");
    hs_resource *resource = hs_map_get(&search->wanted, object);
    if (resource && resource != search->thread->resource &&
        !(search->skips_latches && resource->kind == HS_LATCH)) {
        hs_add_holder(search->look, resource, search->thread->thread->number);
        resource->is_guess = true;
    }
    return true;
}

static bool note_ended_thread(void *context, hs_address object, unsigned depth)
{
    (void)depth;
    const use_search *search = context;
    hs_heap_look *look = search->look;
    /* One that has never been started has not ended. */
    if (!hs_is_instance(look->reader, object, "java.lang.Thread") ||
        hs_number_at(look->reader, object, "holder.threadStatus|threadStatus") !=
            HS_STATUS_TERMINATED)
        return true;
    const char *name = hs_name_if_ended(look->reader, object);
    if (name && !hs_equal(name, "main"))
        hs_add_fact(&look->dump->arena, search->thread->resource,
                    "The thread \"%s\", which their code refers to, has ended.", name);
    return search->thread->resource->facts.count < 3;
}

/* A static field is within reach of all code of its class, so it counts only for a thread that is
 * stuck itself; or that pauses in a loop, as a slow consumer does. */
static bool may_use_statics(const hs_seen_thread *seen, const use_search *search)
{
    const hs_thread *thread = seen->thread;
    return seen->resource || thread->wait.kind != HS_WAIT_NONE || hs_awaited_kind(thread) ||
           (search->wants_queue && thread->loop_depth > 0 && thread->still_seconds != 0);
}

static void search_from(const hs_seen_thread *seen, use_search *search,
                        bool (*visit)(void *context, hs_address object, unsigned depth))
{
    hs_heap_look *look = search->look;
    hs_addresses roots = hs_roots_of_frames(look, seen, 0, SIZE_MAX);
    hs_addresses statics = {0};
    for (size_t i = 0; i < seen->klasses.count && may_use_statics(seen, search); i++)
        hs_add_referents(look->reader, seen->klasses.items[i], true, &statics);
    const hs_search near = {USE_DEPTH, &search->wanted, visit, search};
    search->thread = seen;
    search->skips_latches = false;
    hs_search_near(look, &roots, &near);
    /* To open a latch in a static field, it has yet to read that. */
    search->skips_latches = !seen->will_read_static;
    hs_search_near(look, &statics, &near);
}

/* One that waits for a future may well have a list of others; but one that it has in hand, it is
 * likely to complete next. */
static bool note_next_future(void *context, hs_address object, unsigned depth)
{
    const use_search *search = context;
    const hs_resource *resource = hs_map_get(&search->wanted, object);
    return !resource || resource->kind != HS_FUTURE || resource->holders.count ||
           note_user(context, object, depth);
}

static void search_from_future_waiters(use_search *search)
{
    hs_heap_look *look = search->look;
    HS_EACH (item, look->seen) {
        const hs_resource *awaited = (*item)->resource;
        if (!awaited || awaited->kind != HS_FUTURE || !lacks_server(awaited) ||
            hs_is_main((*item)->now))
            continue;
        hs_addresses roots = hs_roots_of_frames(look, *item, 0, SIZE_MAX);
        search->thread = *item;
        hs_search_near(look, &roots, &(hs_search){1, &search->wanted, note_next_future, search});
    }
}

/* main has made everything, and so refers to everything. */
static bool may_serve(const hs_seen_thread *seen)
{
    hs_resource_kind kind = seen->resource ? seen->resource->kind : hs_awaited_kind(seen->thread);
    bool awaits_unknown_server = (kind == HS_FUTURE || kind == HS_LATCH) &&
                                 (!seen->resource || lacks_server(seen->resource));
    return !hs_is_idle(seen->now) && !hs_is_main(seen->now) && !awaits_unknown_server;
}

void hs_find_servers(hs_heap_look *look)
{
    find_completers(look);
    use_search search = {.look = look};
    HS_EACH (item, look->seen) {
        hs_resource *resource = (*item)->resource;
        /* What keeps main waiting is of no interest, unless it has work in hand. */
        if (!resource || !lacks_server(resource) ||
            (hs_is_main((*item)->now) && resource->kind != HS_FULL_QUEUE))
            continue;
        hs_map_put(&look->reader->scratch, &search.wanted, resource->identity, resource);
        search.wants_queue |= resource->kind == HS_FULL_QUEUE;
    }
    HS_EACH (item, look->seen)
        if (search.wanted.count && may_serve(*item) &&
            (search.wanted.count > 1 || !(*item)->resource ||
             !hs_map_get(&search.wanted, (*item)->resource->identity)))
            search_from(*item, &search, note_user);
    if (search.wanted.count > 1)
        search_from_future_waiters(&search);
    hs_map examined = {0};
    HS_EACH (item, look->seen) {
        hs_resource *resource = (*item)->resource;
        if (resource && lacks_server(resource) && !resource->holders.count &&
            !hs_map_get(&examined, resource->identity) &&
            hs_map_put(&look->reader->scratch, &examined, resource->identity, resource))
            search_from(*item, &search, note_ended_thread);
    }
}
