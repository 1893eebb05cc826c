#include "sample/sampler.h"

#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"
#include "query/native_frames.h"
#include "sample/foreign_thread.h"

#define STACK_COPY_LIMIT ((uint64_t)256 << 10) /* of a stack */
#define THREAD_SIZE ((size_t)4096)             /* more than a JavaThread takes */
#define AMPLE_TIME_PER_THREAD (100 * HS_MICROSECOND)
#define LONGEST_WALK (20 * HS_MILLISECOND) /* of threads that are stopped */

void hs_sampler_init(hs_sampler *sampler, const hs_process *process, hs_snapshot *snapshot,
                     const hs_record_options *options, hs_profile *profile)
{
    *sampler = (hs_sampler){
        .process = process,
        .options = options,
        .profile = profile,
        .snapshot = snapshot,
        .freeze = {process, snapshot->target, .is_partial = true,
                   .limit = snapshot->limit.duration},
        .list = {process, snapshot, .name_pattern = options->thread},
        .native = {.memory = &snapshot->vm->memory, .results = &sampler->routines},
    };
}

void hs_sampler_free(hs_sampler *sampler)
{
    hs_native_free(&sampler->native);
    hs_arena_free(&sampler->routines);
    hs_arena_free(&sampler->stacks);
    hs_sampled_threads_free(&sampler->list);
}

hs_call *hs_shown_stack(hs_sampler *sampler, const hs_thread *model)
{
    bool is_shown = hs_is_selected(&(hs_view){.state = sampler->options->state}, model);
    return is_shown ? hs_profile_stack(sampler->profile, model, true) : NULL;
}

/* Only a collection frees the code that a stack has left, or moves a virtual thread's frames; and
 * what the cache has dropped is read again, from a thread that has moved on. */
static uint64_t epoch_of(hs_vm *vm)
{
    hs_memory_forget(&vm->memory);
    return hs_collection_count(vm) + vm->memory.emptyings;
}

void hs_prepare_sample(hs_sampler *sampler)
{
    hs_snapshot *snapshot = sampler->snapshot;
    sampler->epoch = epoch_of(snapshot->vm);
    hs_snapshot_discard(snapshot, &sampler->stacks);
    snapshot->reader.wants_mounted_frames = true;
    snapshot->target->threads.count = 0;
}

bool hs_has_collected(hs_sampler *sampler)
{
    return epoch_of(sampler->snapshot->vm) != sampler->epoch;
}

/* A copy of the stacks lets their threads go before the walk. False if that would not be enough:
 * the rest of a virtual thread's frames are in the heap. */
static bool copy_stacks(hs_snapshot *snapshot)
{
    hs_memory *memory = &snapshot->vm->memory;
    bool is_enough = true;
    HS_EACH (thread, snapshot->threads) {
        hs_address sp = hs_stack_pointer(snapshot->target->arch, &thread->os->registers);
        if (!thread->virtual_entry && hs_is_on_stack(thread, sp) &&
            thread->stack_high - sp <= STACK_COPY_LIMIT)
            hs_memory_want(memory, sp - snapshot->target->arch->red_zone,
                           thread->stack_high - sp + snapshot->target->arch->red_zone);
        else
            is_enough = false;
    }
    hs_memory_fetch(memory);
    return is_enough;
}

/* One that has ended since it was listed no longer matches the thread that we stopped. */
static void take_stopped(hs_snapshot *snapshot, const hs_addresses *addresses)
{
    hs_memory_forget(&snapshot->vm->memory);
    HS_EACH (address, *addresses)
        hs_memory_want(&snapshot->vm->memory, *address, THREAD_SIZE);
    hs_memory_fetch(&snapshot->vm->memory);
    hs_read_thread_structs(&snapshot->reader, addresses, &snapshot->threads);
    size_t kept = 0;
    HS_EACH (thread, snapshot->threads)
        if (thread->os && thread->os->has_registers)
            snapshot->threads.items[kept++] = *thread;
    snapshot->threads.count = kept;
}

static void deliver_if_valid(hs_sampler *sampler, const hs_thread *model, bool is_valid)
{
    if (!is_valid || (model->mounted && hs_is_collecting(sampler->snapshot->vm))) {
        sampler->dropped++;
        return;
    }
    sampler->taken++;
    sampler->receive(sampler->context, model);
}

/* After the release. */
static void deliver_stopped(hs_sampler *sampler, const hs_sampled_list *chosen)
{
    hs_snapshot *snapshot = sampler->snapshot;
    hs_threads foreign = {0};
    HS_EACH (sampled, *chosen) {
        hs_thread *model =
            (*sampled)->address ? NULL : hs_new_foreign_thread(&sampler->stacks, &(*sampled)->os);
        if (model)
            HS_PUSH(&sampler->stacks, foreign, model);
    }
    if (hs_is_mixed(sampler))
        hs_add_native_frames(snapshot, &sampler->native, &foreign, HS_NAME_LATER);
    bool is_valid = !hs_has_collected(sampler);
    sampler->coarse += is_valid ? snapshot->reader.coarse_frames : 0;
    HS_EACH (thread, snapshot->threads)
        deliver_if_valid(sampler, thread->model, is_valid);
    HS_EACH (model, foreign)
        deliver_if_valid(sampler, *model, is_valid);
}

static void release(hs_sampler *sampler)
{
    hs_freeze_end(&sampler->freeze);
    hs_count_pause(sampler->snapshot, sampler->freeze.pause);
}

static hs_error *sample_together(hs_sampler *sampler, const hs_sampled_list *chosen)
{
    hs_snapshot *snapshot = sampler->snapshot;
    hs_addresses addresses = {0};
    snapshot->reader.is_profiling = true;
    HS_EACH (sampled, *chosen) {
        HS_PUSH(&snapshot->target->arena, snapshot->target->threads, (*sampled)->os);
        if ((*sampled)->address)
            HS_PUSH(&snapshot->reader.scratch, addresses, (*sampled)->address);
    }
    HS_TRY(hs_freeze_begin(&sampler->freeze));
    sampler->stops++;
    if (sampler->is_wanted && !sampler->is_wanted(sampler->context)) {
        release(sampler);
        return NULL;
    }
    take_stopped(snapshot, &addresses);
    bool is_released = !hs_is_mixed(sampler) && copy_stacks(snapshot);
    int64_t walk_end = hs_now() + LONGEST_WALK;
    if (is_released)
        release(sampler);
    else
        snapshot->reader.deadline =
            walk_end < sampler->freeze.deadline ? walk_end : sampler->freeze.deadline;
    hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    if (hs_is_mixed(sampler))
        hs_fetch_native_stacks(snapshot);
    if (!is_released)
        release(sampler);
    deliver_stopped(sampler, chosen);
    return NULL;
}

hs_error *hs_stop_and_sample(hs_sampler *sampler, const hs_sampled_list *chosen)
{
    int64_t time = sampler->freeze.limit < LONGEST_WALK ? sampler->freeze.limit : LONGEST_WALK;
    size_t most = (size_t)(time / AMPLE_TIME_PER_THREAD) + 1;
    for (size_t done = 0, count; done < chosen->count && !(done && sampler->freeze.has_stuck);
         done += count) {
        count = chosen->count - done < most ? chosen->count - done : most;
        if (done)
            hs_prepare_sample(sampler);
        HS_TRY(sample_together(sampler, &(hs_sampled_list){chosen->items + done, count, count}));
    }
    return NULL;
}

hs_error *hs_sample_runnable(hs_sampler *sampler)
{
    HS_TRY(hs_update_sampled_threads(&sampler->list, &sampler->stacks));
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_vm *vm = sampler->snapshot->vm;
    hs_sampled_list runnable = {0};
    hs_read_thread_states(vm, sampler->list.selected.items, sampler->list.selected.count);
    HS_EACH (thread, sampler->list.selected)
        if ((*thread)->address && (*thread)->state != vm->layout.state_blocked &&
            hs_runnable_on(&(*thread)->files) >= 0 && !HS_PUSH(&scratch, runnable, *thread))
            return hs_out_of_memory();
    if (!runnable.count)
        return NULL;
    hs_prepare_sample(sampler);
    return hs_stop_and_sample(sampler, &runnable);
}
