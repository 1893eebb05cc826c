#include "waits/heap/awaited_objects.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/clock.h"
#include "hotspot/threads/thread_object.h"
#include "model/labels.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/nearby.h"

#include <stdlib.h>
#include <time.h>

#define CALLERS_SEARCHED 3 /* the frame's own `this` may be dead */
#define SEARCH_DEPTH 2
#define WRAPPER_DEPTH 3 /* of the Runnables around a worker */
#define HOLDER_LIMIT 1000

hs_awaited *hs_awaited_entry(hs_heap_look *look, hs_resource_kind kind, hs_address identity)
{
    hs_arena *scratch = &look->reader->scratch;
    uint64_t key = hs_mix(identity, kind);
    hs_awaited *entry = hs_map_get(&look->awaited_by_identity, key);
    if (entry)
        return entry;
    hs_resource *resource = hs_keep_resource(&look->dump->arena, hs_blank_resource(kind));
    entry = resource ? HS_NEW(scratch, hs_awaited) : NULL;
    if (!entry || !hs_map_put(scratch, &look->awaited_by_identity, key, entry))
        return NULL;
    entry->resource = resource;
    resource->identity = identity;
    HS_PUSH(scratch, *(kind == HS_EXECUTOR ? &look->executors : &look->awaited), entry);
    return entry;
}

void hs_add_holder(hs_heap_look *look, hs_resource *resource, int64_t id)
{
    if (id > 0 && resource->holders.count < HOLDER_LIMIT)
        HS_PUSH(&look->dump->arena, resource->holders, id);
}

static void fill_number(hs_reader *reader, hs_address object, const char *path, int64_t *number)
{
    if (*number < 0)
        *number = hs_number_at(reader, object, path);
}

static void read_holder(hs_heap_look *look, hs_address thread, hs_resource *resource)
{
    const char *ended = thread ? hs_name_if_ended(look->reader, thread) : NULL;
    if (ended && resource->kind != HS_THREAD) {
        resource->is_abandoned = true;
        hs_add_fact(&look->dump->arena, resource, "The thread that served it, \"%s\", has ended.",
                    ended);
    } else if (thread && !ended) {
        hs_add_holder(look, resource, hs_thread_number(look->reader, thread));
    }
}

/* What is known already stays. */
static void read_facts(hs_heap_look *look, const hs_wait_rule *rule, hs_address object,
                       hs_resource *resource)
{
    hs_reader *reader = look->reader;
    hs_arena *arena = &look->dump->arena;
    const char *name = resource->name ? NULL : hs_text_at(reader, object, rule->name, arena);
    int64_t port = hs_number_at(reader, object, rule->port);
    if (name)
        resource->name = port > 0 ? hs_arena_format(arena, "%s:%" PRId64, name, port) : name;
    if (look->wants_values && !resource->value)
        resource->value = hs_text_at(reader, object, rule->value, arena);
    double timeout = resource->timeout > 0 ? 0 : hs_timeout_at(reader, object, rule->timeout);
    resource->timeout = timeout > resource->timeout ? timeout : resource->timeout;
    fill_number(reader, object, rule->descriptor, &resource->descriptor);
    fill_number(reader, object, rule->pid, &resource->pid);
    fill_number(reader, object, rule->used, &resource->used);
    fill_number(reader, object, rule->limit, &resource->limit);
    fill_number(reader, object, rule->queued, &resource->queued);
    read_holder(look, hs_object_at(reader, object, rule->holder), resource);
}

static hs_address find_object(hs_heap_look *look, const hs_seen_thread *seen, hs_wait_match match)
{
    if (!match.rule || !match.rule->object)
        return 0;
    /* The frame's own roots come first, then those of its callees, then those of its callers. */
    size_t ranges[][2] = {{match.frame, match.frame},
                          {match.frame, 0},
                          {match.frame, match.frame + CALLERS_SEARCHED}};
    hs_address object = 0;
    for (size_t i = 0; i < HS_COUNT(ranges) && !object; i++) {
        hs_addresses roots = hs_roots_of_frames(look, seen, ranges[i][0], ranges[i][1]);
        /* A caller may well have other futures and threads in hand. */
        if (i < 2 || match.rule->kind <= HS_POOL)
            object = hs_find_near(look, &roots, match.rule->object, i ? SEARCH_DEPTH : 0);
    }
    return object;
}

static void add_client_facts(hs_heap_look *look, const hs_seen_thread *seen, hs_resource *resource)
{
    for (hs_wait_match match = hs_match_anywhere(seen->now, HS_NO_RESOURCE, 0); match.rule;
         match = hs_match_anywhere(seen->now, HS_NO_RESOURCE, match.frame + 1))
        read_facts(look, match.rule, find_object(look, seen, match), resource);
}

void hs_read_awaited_object(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_wait_match match = hs_match_wait(seen->now);
    hs_address object = find_object(look, seen, match);
    hs_awaited *entry = object ? hs_awaited_entry(look, match.rule->kind, object) : NULL;
    if (!entry)
        return;
    seen->resource = entry->resource;
    if (entry->waiters++)
        return;
    entry->rule = match.rule;
    entry->object = object;
    entry->resource->is_writing = hs_is_writing(seen->now);
    read_facts(look, match.rule, object, entry->resource);
    if (match.rule->kind == HS_SOCKET && entry->resource->is_writing)
        entry->resource->timeout = 0; /* Java has none for writes */
    if (match.rule->kind == HS_SOCKET || match.rule->kind == HS_FUTURE)
        add_client_facts(look, seen, entry->resource);
    if (match.rule->kind == HS_FUTURE &&
        entry->resource->descriptor >= 0) /* an asynchronous read */
        entry->resource->kind = HS_SOCKET;
}

/* A thread that serves one connection may reach the server socket too, but not as directly. */
static void read_server_socket(hs_heap_look *look, const hs_addresses *roots, hs_thread *thread)
{
    hs_address server = hs_find_near(look, roots, "net.ServerSocket|ServerSocketChannelImpl", 1);
    thread->accepts_on = hs_number_at(
        look->reader, server, "impl.delegate.localport|impl.localport|localAddress.holder.port");
}

void hs_read_objects_in_hand(hs_heap_look *look, hs_seen_thread *seen)
{
    static const hs_wait_rule channel = {
        .object = "FileChannelImpl", .name = "path", .descriptor = "fd.fd"};
    hs_thread *thread = seen->thread;
    thread->may_wait_on = NULL;
    if (!look->is_live || thread->loop_depth <= 0 || thread->is_virtual)
        return;
    hs_addresses roots = hs_roots_of_frames(look, seen, 0, SIZE_MAX);
    read_server_socket(look, &roots, thread);
    if (hs_activity_of(thread) != HS_SLEEPING)
        return;
    hs_address object = hs_find_near(look, &roots, channel.object, 1);
    hs_resource file = hs_blank_resource(HS_FILE_LOCK);
    read_facts(look, &channel, object, &file);
    if (file.descriptor >= 0)
        thread->may_wait_on = hs_keep_resource(&look->dump->arena, file);
}

static hs_address find_worker(hs_heap_look *look, const hs_seen_thread *seen,
                              const hs_wait_rule *rule)
{
    hs_reader *reader = look->reader;
    hs_address thread = seen->now->object,
               task = hs_object_at(reader, thread, "holder.task|target");
    if (hs_is_instance(reader, thread, rule->object))
        return thread;
    hs_addresses roots = {&task, 1, 1};
    hs_address worker = hs_find_near(look, &roots, rule->object, WRAPPER_DEPTH);
    if (worker)
        return worker;
    roots = (hs_addresses){0}; /* a subclass of Thread may keep it in a field of its own */
    hs_add_referents(reader, thread, false, &roots);
    return hs_find_near(look, &roots, rule->object, 0);
}

/* System.nanoTime is our own monotonic clock, unless the JVM has a time namespace. */
static int64_t count_due_tasks(hs_heap_look *look, hs_address worker, const hs_wait_rule *rule)
{
    hs_addresses tasks = hs_objects_at(look->reader, worker, rule->tasks);
    int64_t due = 0, now = hs_now();
    HS_EACH (task, tasks) {
        int64_t time = hs_number_at(look->reader, *task, "time");
        due += time >= 0 && time <= now;
    }
    return look->is_live || !tasks.count ? due : HS_UNKNOWN;
}

void hs_read_executor(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_reader *reader = look->reader;
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    hs_address worker = rule ? find_worker(look, seen, rule) : 0;
    hs_address executor =
        worker && rule->identity ? hs_object_at(reader, worker, rule->identity) : worker;
    hs_awaited *entry = executor ? hs_awaited_entry(look, HS_EXECUTOR, executor) : NULL;
    if (!entry)
        return;
    seen->thread->works_for = entry->resource;
    seen->thread->completed_tasks = hs_number_at(reader, worker, rule->completed);
    if (entry->waiters++)
        return;
    entry->rule = rule;
    entry->object = worker;
    read_facts(look, rule, worker, entry->resource);
    if (!rule->queued && rule->tasks)
        entry->resource->queued = (int64_t)hs_objects_at(reader, worker, rule->tasks).count;
    entry->resource->has_carriers =
        hs_is_instance(reader, worker, "jdk.internal.misc.CarrierThread");
    if (hs_is_instance(reader, executor, "ScheduledThreadPoolExecutor"))
        entry->resource->queued = count_due_tasks(look, worker, rule);
}

int64_t hs_count_completed_tasks(hs_heap_look *look, const hs_seen_thread *seen)
{
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    return rule ? hs_number_at(look->reader, find_worker(look, seen, rule), rule->completed)
                : HS_UNKNOWN;
}

int64_t hs_count_queued_tasks(hs_heap_look *look, const hs_seen_thread *seen)
{
    const hs_wait_rule *rule = hs_match_anywhere(seen->thread, HS_EXECUTOR, 0).rule;
    return rule ? hs_number_at(look->reader, find_worker(look, seen, rule), rule->queued)
                : HS_UNKNOWN;
}

static double age_of_request(hs_reader *reader, hs_address request, const hs_wait_rule *rule)
{
    struct timespec now;
    int64_t ns = hs_number_at(reader, request, rule->began_ns);
    int64_t ms = hs_number_at(reader, request, rule->began_ms);
    if (ns > 0)
        return hs_seconds(hs_now() - ns);
    return ms > 0 && clock_gettime(CLOCK_REALTIME, &now) == 0
               ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 - (double)ms / 1e3
               : HS_UNKNOWN;
}

/* One that streams its answer may mean to go on for ever. One that seems older than its thread has
 * been dated by another clock, or was suspended and is now resumed. */
void hs_read_request(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_wait_match match = hs_match_anywhere(seen->now, HS_REQUEST, 0);
    hs_address request = look->is_live ? find_object(look, seen, match) : 0;
    hs_resource found = hs_blank_resource(HS_REQUEST);
    hs_thread *thread = seen->thread;
    thread->serves = NULL;
    found.age = request ? age_of_request(look->reader, request, match.rule) : HS_UNKNOWN;
    if (found.age < 0 || hs_number_at(look->reader, request, match.rule->sent) != 0 ||
        (thread->elapsed_seconds >= 0 && found.age > thread->elapsed_seconds + HS_LONG_SECONDS))
        return;
    read_facts(look, match.rule, request, &found);
    thread->serves = hs_keep_resource(&look->dump->arena, found);
}

/* The Matcher is passed down through every frame of the match. */
void hs_read_pattern(hs_heap_look *look, hs_seen_thread *seen)
{
    const hs_wait_rule *rule = hs_match_anywhere(seen->now, HS_PATTERN, 0).rule;
    hs_addresses roots = hs_roots_of_frames(look, seen, 0, SIZE_MAX);
    hs_address matcher = rule ? hs_find_near(look, &roots, rule->object, 0) : 0;
    hs_resource *resource =
        matcher ? hs_keep_resource(&look->dump->arena, hs_blank_resource(HS_PATTERN)) : NULL;
    if (!resource)
        return;
    read_facts(look, rule, matcher, resource);
    seen->thread->waits_on = resource;
}
