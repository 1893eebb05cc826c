/* A ReentrantReadWriteLock names its first reader. Each of the others has a count of its holds in a
 * ThreadLocal of the lock's. */
#include "waits/heap/awaited_objects.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/holders.h"

#include "base/clock.h"
#include "hotspot/threads/thread_object.h"

static bool has_counted_hold(hs_heap_look *look, const hs_seen_thread *seen, hs_address counter)
{
    hs_addresses entries = hs_thread_local_entries(look, seen);
    HS_EACH (entry, entries)
        if (hs_object_at(look->reader, *entry, "referent") == counter)
            return hs_number_at(look->reader, *entry, "value.count") > 0;
    return false;
}

void hs_find_readers(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_reader *reader = look->reader;
    hs_address lock = hs_park_blocker(reader, seen->now->object);
    hs_address counter = hs_object_at(reader, lock, "readHolds");
    hs_awaited *entry = counter ? hs_awaited_entry(look, HS_READERS, lock) : NULL;
    if (!entry)
        return;
    hs_resource *resource = seen->resource = entry->resource;
    if (entry->waiters++)
        return;
    hs_address first = hs_object_at(reader, lock, "firstReader");
    const char *ended = first ? hs_name_if_ended(reader, first) : NULL;
    if (first && !ended)
        hs_add_holder(look, resource, hs_thread_number(reader, first));
    for (size_t i = 0; i < look->seen.count && hs_now() < reader->deadline; i++)
        if (has_counted_hold(look, look->seen.items[i], counter))
            hs_add_holder(look, resource, look->seen.items[i]->thread->number);
    resource->is_abandoned = ended;
    resource->name = ended ? hs_arena_string(&look->dump->arena, ended) : NULL;
}
