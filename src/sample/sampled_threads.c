/* The threads that may be sampled. Listing them is costly, so it is not done for each sample. */
#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"
#include "sample/sampler.h"

#define ROSTER_LIFE HS_SECOND
#define KEPT_PAGES 2048
#define REST_PER_LISTING 10

static bool is_due(const hs_sampler *sampler)
{
    hs_vm *vm = sampler->reading->vm;
    int64_t age = hs_now() - sampler->listed_at;
    return age > REST_PER_LISTING * sampler->listing_took &&
           (age > ROSTER_LIFE || hs_static(vm, vm->layout.thread_list) != sampler->list_seen);
}

static void enroll(hs_sampler *sampler)
{
    hs_reading *reading = sampler->reading;
    hs_view view = {.thread = sampler->options->thread};
    hs_map java = {0};
    HS_EACH (thread, reading->threads)
        if (thread->os && hs_map_put(&sampler->arena, &java, (uintptr_t)thread->os, thread) &&
            (!view.thread || hs_is_selected(&view, thread->model)))
            HS_PUSH(&sampler->arena, sampler->subjects,
                    (hs_subject){*thread->os, .address = thread->address});
    sampler->java_count = sampler->subjects.count;
    HS_EACH (os, reading->target->threads) {
        hs_thread model = {
            .name = os->name, .nid = os->inner_id, .host_nid = os->id, .number = HS_UNKNOWN};
        if (!hs_map_get(&java, (uintptr_t)os) && hs_is_selected(&view, &model))
            HS_PUSH(&sampler->arena, sampler->subjects, (hs_subject){.os = *os});
    }
    sampler->states = hs_arena_array(&sampler->arena, sampler->java_count + 1, sizeof(hs_transfer));
    for (size_t i = 0; sampler->states && i < sampler->java_count; i++) {
        hs_subject *subject = &sampler->subjects.items[i];
        sampler->states[i] = (hs_transfer){subject->address + reading->vm->layout.thread_state.at,
                                           &subject->state, sizeof subject->state, false};
    }
}

static hs_error *list_again(hs_sampler *sampler)
{
    hs_reading *reading = sampler->reading;
    hs_vm *vm = reading->vm;
    int64_t start = hs_now();
    sampler->list_seen = hs_static(vm, vm->layout.thread_list);
    HS_TRY(hs_live_list_threads(sampler->process, reading->target));
    hs_reading_restart(reading);
    hs_read_thread_list(&reading->reader, &reading->threads);
    reading->reader.deadline = 0; /* names, but no stacks */
    if (sampler->options->thread)
        hs_walk_stacks(&reading->reader, &reading->threads);
    hs_arena_reset(&sampler->arena);
    sampler->subjects = (__typeof__(sampler->subjects)){0};
    enroll(sampler);
    sampler->listed_at = hs_now();
    sampler->listing_took = sampler->listed_at - start;
    return sampler->arena.failed ? hs_out_of_memory() : NULL;
}

hs_error *hs_update_roster(hs_sampler *sampler)
{
    hs_target *target = sampler->reading->target;
    hs_memory *memory = &sampler->reading->vm->memory;
    (memory->pages.count > KEPT_PAGES ? hs_memory_empty : hs_memory_forget)(memory);
    if (is_due(sampler))
        HS_TRY(list_again(sampler));
    target->operations->read(target, sampler->states, sampler->java_count);
    return NULL;
}
