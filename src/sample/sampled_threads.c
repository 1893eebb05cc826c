#include "sample/sampled_threads.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"

#define LIST_LIFE HS_SECOND
#define KEPT_PAGES 2048
#define LISTING_SHARE 10 /* listing takes at most one part in so many of our time */

static bool is_due(const hs_sampled_threads *list, hs_vm *vm)
{
    int64_t age = hs_now() - list->listed_at;
    return age > LISTING_SHARE * list->listing_took &&
           (age > LIST_LIFE || hs_static(vm, vm->layout.thread_list) != list->list_seen);
}

static void add_matching(hs_sampled_threads *list, const hs_snapshot *snapshot)
{
    hs_view view = {.thread = list->name_pattern};
    hs_map java = {0};
    HS_EACH (thread, snapshot->threads)
        if (thread->os && hs_map_put(&list->arena, &java, (uintptr_t)thread->os, thread) &&
            (!view.thread || hs_is_selected(&view, thread->model)))
            HS_PUSH(&list->arena, list->threads,
                    (hs_sampled_thread){*thread->os, .address = thread->address});
    list->java_count = list->threads.count;
    HS_EACH (os, snapshot->target->threads) {
        hs_thread model = {
            .name = os->name, .nid = os->inner_id, .host_nid = os->id, .number = HS_UNKNOWN};
        if (!hs_map_get(&java, (uintptr_t)os) && hs_is_selected(&view, &model))
            HS_PUSH(&list->arena, list->threads, (hs_sampled_thread){.os = *os});
    }
    list->states = hs_arena_array(&list->arena, list->java_count + 1, sizeof(hs_transfer));
    for (size_t i = 0; list->states && i < list->java_count; i++) {
        hs_sampled_thread *thread = &list->threads.items[i];
        list->states[i] = (hs_transfer){thread->address + snapshot->vm->layout.thread_state.at,
                                        &thread->state, sizeof thread->state, false};
    }
}

static hs_error *list_again(hs_sampled_threads *list, const hs_process *process,
                            hs_snapshot *snapshot, hs_arena *results)
{
    hs_vm *vm = snapshot->vm;
    int64_t start = hs_now();
    list->list_seen = hs_static(vm, vm->layout.thread_list);
    HS_TRY(hs_live_list_threads(process, snapshot->target));
    hs_snapshot_start_over(snapshot, results, 0); /* names, but no time for stacks */
    if (list->name_pattern)
        hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    hs_arena_reset(&list->arena);
    list->threads = (__typeof__(list->threads)){0};
    add_matching(list, snapshot);
    list->listed_at = hs_now();
    list->listing_took = list->listed_at - start;
    return list->arena.failed ? hs_out_of_memory() : NULL;
}

hs_error *hs_update_sampled_threads(hs_sampled_threads *list, const hs_process *process,
                                    hs_snapshot *snapshot, hs_arena *results)
{
    hs_memory *memory = &snapshot->vm->memory;
    if (memory->pages.count > KEPT_PAGES)
        hs_memory_empty(memory);
    else
        hs_memory_forget(memory);
    if (is_due(list, snapshot->vm))
        HS_TRY(list_again(list, process, snapshot, results));
    snapshot->target->operations->read(snapshot->target, list->states, list->java_count);
    return NULL;
}
