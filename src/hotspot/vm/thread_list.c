#include "hotspot/vm/thread_list.h"

#define THREAD_LIMIT 200000

static bool follow_links(hs_vm *vm, hs_address first, hs_arena *arena, hs_addresses *threads,
                         hs_known_link *known_link, const void *context)
{
    hs_map seen = {0};
    for (hs_address thread = first; thread;) {
        if (threads->count == THREAD_LIMIT || hs_map_get(&seen, thread) ||
            !hs_map_put(arena, &seen, thread, threads) || !HS_PUSH(arena, *threads, thread))
            return false;
        hs_address next = known_link ? known_link(context, thread) : 0;
        thread = next ? next : hs_get(vm, thread, vm->layout.thread_next);
    }
    /* The links run from the newest thread. JDK 11 prints from an array that does not. */
    for (size_t i = 0; vm->release > 9 && i < threads->count / 2; i++) {
        hs_address *low = &threads->items[i], *high = &threads->items[threads->count - 1 - i];
        hs_address swapped = *low;
        *low = *high;
        *high = swapped;
    }
    return true;
}

bool hs_java_thread_addresses(hs_vm *vm, hs_arena *arena, hs_addresses *threads)
{
    return hs_list_with_known_links(vm, arena, threads, NULL, NULL);
}

bool hs_list_with_known_links(hs_vm *vm, hs_arena *arena, hs_addresses *threads,
                              hs_known_link *known_link, const void *context)
{
    const hs_layout *layout = &vm->layout;
    uint64_t faults = vm->memory.faults;
    hs_address list = hs_static(vm, layout->thread_list);
    *threads = (hs_addresses){0};
    if (layout->threads_list.missing)
        return follow_links(vm, list, arena, threads, known_link, context) &&
               vm->memory.faults == faults;
    uint64_t count = list ? hs_get(vm, list, layout->threads_list.length) : 0;
    hs_address items = list ? hs_get(vm, list, layout->threads_list.threads) : 0;
    for (uint64_t i = 0; i < count; i++) {
        hs_address thread = hs_word(vm, items + 8 * i);
        if (i == THREAD_LIMIT || !thread || !HS_PUSH(arena, *threads, thread))
            return false;
    }
    return vm->memory.faults == faults;
}

bool hs_is_collecting(hs_vm *vm)
{
    return hs_get(vm, hs_static(vm, vm->layout.heap), vm->layout.heap_is_gc_active);
}

uint64_t hs_collection_count(hs_vm *vm)
{
    return hs_get(vm, hs_static(vm, vm->layout.heap), vm->layout.heap_total_collections);
}

/* If what lies there cannot be that count, every collection counts as a full one. */
uint64_t hs_full_collection_count(hs_vm *vm)
{
    uint64_t full = hs_get(vm, hs_static(vm, vm->layout.heap), vm->unlisted.full_collections);
    return full <= hs_collection_count(vm) ? full : hs_collection_count(vm);
}
