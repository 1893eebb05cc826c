#include "sample/wall_sampler.h"

#include "hotspot/threads/platform_threads.h"

/* The clocks of so many cold threads are read in each round, in case an audit has missed one. */
#define COLD_TURN 32

static hs_call *count(hs_sampler *sampler, const hs_thread *model)
{
    hs_call *call = hs_shown_stack(sampler, model);
    if (call)
        hs_profile_count(call, 1);
    return call;
}

static void count_stopped(void *sampler, const hs_thread *model)
{
    count(sampler, model);
}

hs_error *hs_begin_wall_sampling(hs_wall_sampler *wall, hs_sampler *sampler)
{
    wall->sampler = sampler;
    sampler->receive = count_stopped;
    sampler->context = sampler;
    hs_start_process_clock(&wall->threads, sampler->process);
    return hs_list_sampled_threads(&sampler->list, &sampler->stacks);
}

/* Those that have run are no longer idle afterwards. */
static void read_clocks(hs_wall_sampler *wall)
{
    hs_warm_threads *threads = &wall->threads;
    hs_sort_by_warmth(threads, &wall->sampler->list);
    bool has_cold_run = hs_audit_clocks(threads) > 0;
    for (size_t i = 0; i < threads->cold.count && (has_cold_run || i < COLD_TURN); i++)
        hs_read_thread_clock(threads, threads->cold.items[wall->next_cold++ % threads->cold.count]);
}

/* A thread that sleeps through the walk need not be stopped, which would wake it. */
static void sample_asleep(hs_wall_sampler *wall, const hs_sampled_list *chosen)
{
    hs_sampler *sampler = wall->sampler;
    hs_snapshot *snapshot = sampler->snapshot;
    hs_addresses addresses = {0};
    hs_prepare_sample(sampler);
    HS_EACH (sampled, *chosen)
        HS_PUSH(&snapshot->reader.scratch, addresses, (*sampled)->address);
    hs_read_thread_structs(&snapshot->reader, &addresses, &snapshot->threads);
    hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    bool has_collected = hs_has_collected(sampler) || hs_is_collecting(snapshot->vm);
    for (size_t i = 0; i < snapshot->threads.count && i < chosen->count; i++) {
        hs_sampled_thread *sampled = chosen->items[i];
        const hs_java_thread *thread = &snapshot->threads.items[i];
        const hs_thread *model = thread->model;
        /* The two lists are in step unless memory ran out. And a thread that has left the JVM may
         * sleep on while another has its JavaThread. */
        sampled->is_idle =
            thread->address == sampled->address && model->nid == sampled->os.inner_id &&
            !(model->mounted && has_collected) && !hs_read_thread_clock(&wall->threads, sampled);
        if (sampled->is_idle)
            sampled->idle_call = count(sampler, model);
        sampler->taken += sampled->is_idle;
        sampler->dropped += !sampled->is_idle;
    }
}

hs_error *hs_sample_wall_clock(hs_wall_sampler *wall)
{
    hs_sampler *sampler = wall->sampler;
    hs_vm *vm = sampler->snapshot->vm;
    HS_TRY(hs_update_sampled_threads(&sampler->list, &sampler->stacks));
    if (hs_is_mixed(sampler)) {
        hs_prepare_sample(sampler);
        return hs_stop_and_sample(sampler, &sampler->list.selected);
    }
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_sampled_list changed = {0}, asleep = {0}, running = {0};
    read_clocks(wall);
    HS_EACH (thread, sampler->list.selected) {
        if ((*thread)->is_idle && (*thread)->idle_call)
            hs_profile_count((*thread)->idle_call, 1);
        else if (!(*thread)->is_idle && (*thread)->address)
            HS_PUSH(&scratch, changed, *thread);
        sampler->taken += (*thread)->is_idle;
    }
    hs_read_thread_states(vm, changed.items, changed.count);
    HS_EACH (item, changed) {
        hs_sampled_thread *thread = *item;
        /* Only the count of its runs can show that it has slept throughout. */
        bool is_asleep = thread->runs && thread->state != vm->layout.state_in_java &&
                         hs_runnable_on(&thread->files) < 0;
        hs_sampled_list *chosen = is_asleep ? &asleep : &running;
        HS_PUSH(&scratch, *chosen, thread);
    }
    if (asleep.count)
        sample_asleep(wall, &asleep);
    /* These come last: one that never stopped is free only once the tracer has ended. */
    if (running.count) {
        hs_prepare_sample(sampler);
        HS_TRY(hs_stop_and_sample(sampler, &running));
    }
    bool has_failed =
        scratch.failed || wall->threads.arena.failed || sampler->profile->arena.failed;
    return has_failed ? hs_out_of_memory() : NULL;
}
