#include "waits/heap/awaited_objects.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "hotspot/threads/thread_object.h"
#include "model/labels.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/nearby.h"

#include <stdlib.h>

#define CALLERS_SEARCHED 3 /* the frame's own `this` may be dead */
#define SEARCH_DEPTH 2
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

void hs_read_facts(hs_heap_look *look, const hs_wait_rule *rule, hs_address object,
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

hs_address hs_find_matched_object(hs_heap_look *look, const hs_seen_thread *seen,
                                  hs_wait_match match)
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
        hs_read_facts(look, match.rule, hs_find_matched_object(look, seen, match), resource);
}

void hs_read_awaited_object(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_wait_match match = hs_match_wait(seen->now);
    hs_address object = hs_find_matched_object(look, seen, match);
    hs_awaited *entry = object ? hs_awaited_entry(look, match.rule->kind, object) : NULL;
    if (!entry)
        return;
    seen->resource = entry->resource;
    if (entry->waiters++)
        return;
    entry->rule = match.rule;
    entry->object = object;
    entry->resource->is_writing = hs_is_writing(seen->now);
    hs_read_facts(look, match.rule, object, entry->resource);
    if (match.rule->kind == HS_SOCKET && entry->resource->is_writing)
        entry->resource->timeout = 0; /* Java has none for writes */
    if (match.rule->kind == HS_SOCKET || match.rule->kind == HS_FUTURE)
        add_client_facts(look, seen, entry->resource);
    if (match.rule->kind == HS_FUTURE &&
        entry->resource->descriptor >= 0) /* an asynchronous read */
        entry->resource->kind = HS_SOCKET;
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
    hs_read_facts(look, rule, matcher, resource);
    seen->thread->waits_on = resource;
}
