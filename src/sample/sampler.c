#include "sample/sampler.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"
#include "proc/thread_clocks.h"
#include "query/native_frames.h"
#include "sample/foreign_thread.h"

#define STACK_COPY_LIMIT ((uint64_t)256 << 10) /* of a stack */
#define THREAD_SIZE ((size_t)4096)             /* more than a JavaThread takes */
#define LONGEST_WALK (20 * HS_MILLISECOND)     /* of threads that are stopped */

typedef HS_LIST(hs_sampled_thread *) chosen_threads;

void hs_sampler_init(hs_sampler *sampler, const hs_process *process, hs_snapshot *snapshot,
                     const hs_record_options *options, hs_profile *profile)
{
    *sampler = (hs_sampler){
        .process = process,
        .options = options,
        .profile = profile,
        .snapshot = snapshot,
        .freeze = {process, snapshot->target, .is_partial = true},
        .list = {.name_pattern = options->thread},
        .native = {.memory = &snapshot->vm->memory, .results = &sampler->routines},
    };
}

void hs_sampler_free(hs_sampler *sampler)
{
    hs_native_free(&sampler->native);
    hs_arena_free(&sampler->routines);
    hs_arena_free(&sampler->stacks);
    hs_arena_free(&sampler->list.arena);
}

static bool is_mixed(const hs_sampler *sampler)
{
    return sampler->options->flags & HS_DUMP_MIXED;
}

static hs_call *count(hs_sampler *sampler, const hs_thread *model)
{
    if (sampler->receive) {
        sampler->receive(sampler->context, model);
        return NULL;
    }
    bool is_shown = hs_is_selected(&(hs_view){.state = sampler->options->state}, model);
    return is_shown ? hs_profile_add(sampler->profile, model, true) : NULL;
}

/* Only a collection frees the code that a stack has left, or moves a virtual thread's frames; and
 * what the cache has dropped is read again, from a thread that has moved on. */
static uint64_t epoch_of(hs_vm *vm)
{
    hs_memory_forget(&vm->memory);
    return hs_collection_count(vm) + vm->memory.emptyings;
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

static void count_if_valid(hs_sampler *sampler, const hs_thread *model, bool is_valid)
{
    if (is_valid && !(model->mounted && hs_is_collecting(sampler->snapshot->vm)))
        count(sampler, model);
    else
        sampler->dropped++;
}

/* After the release. `epoch` is from before the threads were stopped. */
static void count_stopped(hs_sampler *sampler, const chosen_threads *chosen, uint64_t epoch)
{
    hs_snapshot *snapshot = sampler->snapshot;
    hs_threads foreign = {0};
    HS_EACH (sampled, *chosen) {
        hs_thread *model =
            (*sampled)->address ? NULL : hs_new_foreign_thread(&sampler->stacks, &(*sampled)->os);
        if (model)
            HS_PUSH(&sampler->stacks, foreign, model);
    }
    if (is_mixed(sampler))
        hs_add_native_frames(snapshot, &sampler->native, &foreign, HS_NAME_LATER);
    bool is_valid = epoch_of(snapshot->vm) == epoch;
    sampler->coarse += is_valid ? snapshot->reader.coarse_frames : 0;
    HS_EACH (thread, snapshot->threads)
        count_if_valid(sampler, thread->model, is_valid);
    HS_EACH (model, foreign)
        count_if_valid(sampler, *model, is_valid);
}

static hs_error *sample_running(hs_sampler *sampler, const chosen_threads *chosen)
{
    hs_snapshot *snapshot = sampler->snapshot;
    hs_addresses addresses = {0};
    hs_snapshot_discard(snapshot, &sampler->stacks);
    snapshot->reader.is_profiling = snapshot->reader.wants_mounted_frames = true;
    snapshot->target->threads.count = 0;
    HS_EACH (sampled, *chosen) {
        HS_PUSH(&snapshot->target->arena, snapshot->target->threads, (*sampled)->os);
        if ((*sampled)->address)
            HS_PUSH(&snapshot->reader.scratch, addresses, (*sampled)->address);
    }
    uint64_t epoch = epoch_of(snapshot->vm);
    HS_TRY(hs_freeze_begin(&sampler->freeze));
    take_stopped(snapshot, &addresses);
    bool is_released = !is_mixed(sampler) && copy_stacks(snapshot);
    if (is_released)
        hs_freeze_end(&sampler->freeze);
    else
        snapshot->reader.deadline = hs_now() + LONGEST_WALK;
    hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    if (is_mixed(sampler))
        hs_fetch_native_stacks(snapshot);
    if (!is_released)
        hs_freeze_end(&sampler->freeze);
    count_stopped(sampler, chosen, epoch);
    return NULL;
}

/* A thread that sleeps through the walk need not be stopped, which would wake it. */
static void sample_idle(hs_sampler *sampler, const chosen_threads *chosen)
{
    hs_snapshot *snapshot = sampler->snapshot;
    hs_addresses addresses = {0};
    uint64_t epoch = epoch_of(snapshot->vm);
    hs_snapshot_discard(snapshot, &sampler->stacks);
    snapshot->reader.wants_mounted_frames = true;
    snapshot->target->threads.count = 0;
    HS_EACH (sampled, *chosen)
        HS_PUSH(&snapshot->reader.scratch, addresses, (*sampled)->address);
    hs_read_thread_structs(&snapshot->reader, &addresses, &snapshot->threads);
    hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    bool has_collected = epoch_of(snapshot->vm) != epoch || hs_is_collecting(snapshot->vm);
    for (size_t i = 0; i < snapshot->threads.count; i++) {
        hs_sampled_thread *sampled = chosen->items[i];
        const hs_java_thread *thread = &snapshot->threads.items[i];
        const hs_thread *model = thread->model;
        /* The two lists are in step unless memory ran out. And a thread that has left the JVM may
         * sleep on while another has its JavaThread. */
        if (thread->address == sampled->address && model->nid == sampled->os.inner_id &&
            !(model->mounted && has_collected) &&
            hs_live_thread_state(sampler->process, sampled->os.id) != 'R' &&
            hs_read_schedule(sampler->process, sampled->os.id).cpu_time == sampled->idle_cpu_time) {
            sampled->idle_call = count(sampler, model);
        } else {
            sampled->idle_cpu_time = 0;
            sampler->dropped++;
        }
    }
}

typedef enum {
    LEAVE,
    NAME_ONLY, /* it runs no Java code */
    UNCHANGED, /* since its last sample */
    IDLE,      /* it is walked without being stopped */
    RUNNING,
} treatment;

static bool is_on_processor(const hs_sampler *sampler, const hs_sampled_thread *sampled)
{
    bool is_blocked =
        sampled->address && sampled->state == sampler->snapshot->vm->layout.state_blocked;
    return !is_blocked && hs_live_thread_state(sampler->process, sampled->os.id) == 'R';
}

static treatment choose_for_cpu_profile(const hs_sampler *sampler, const hs_sampled_thread *sampled)
{
    if (!is_on_processor(sampler, sampled))
        return LEAVE;
    return sampled->address || is_mixed(sampler) ? RUNNING : NAME_ONLY;
}

/* Notes the CPU time of a thread that is idle, for the next sample to compare with. */
static treatment choose_for_wall_clock(const hs_sampler *sampler, hs_sampled_thread *sampled)
{
    if (is_mixed(sampler))
        return RUNNING;
    if (!sampled->address)
        return LEAVE;
    bool is_in_java = sampled->state == sampler->snapshot->vm->layout.state_in_java;
    int64_t time = hs_read_schedule(sampler->process, sampled->os.id).cpu_time;
    if (time && time == sampled->idle_cpu_time && !is_in_java)
        return UNCHANGED;
    char state = hs_live_thread_state(sampler->process, sampled->os.id);
    sampled->idle_cpu_time = state == 'R' ? 0 : time;
    if (state == 'Z')
        return LEAVE;
    return sampled->idle_cpu_time && !is_in_java ? IDLE : RUNNING;
}

hs_error *hs_take_samples(hs_sampler *sampler)
{
    HS_TRY(hs_update_sampled_threads(&sampler->list, sampler->process, sampler->snapshot,
                                     &sampler->stacks));
    HS_AUTO_ARENA hs_arena scratch = {0};
    chosen_threads running = {0}, idle = {0};
    HS_EACH (sampled, sampler->list.threads) {
        treatment chosen = sampler->options->wall_clock ? choose_for_wall_clock(sampler, sampled)
                                                        : choose_for_cpu_profile(sampler, sampled);
        if (chosen == NAME_ONLY)
            count(sampler, &(hs_thread){.name = sampled->os.name, .end = HS_END_NOT_JAVA});
        else if (chosen == UNCHANGED && sampled->idle_call)
            hs_profile_count(sampled->idle_call, 1);
        else if (chosen == IDLE)
            HS_PUSH(&scratch, idle, sampled);
        else if (chosen == RUNNING && HS_PUSH(&scratch, running, sampled))
            sampled->idle_cpu_time = 0;
    }
    if (idle.count)
        sample_idle(sampler, &idle);
    /* These come last: one that never stopped is free only once the tracer has ended. */
    if (running.count)
        HS_TRY(sample_running(sampler, &running));
    return scratch.failed || sampler->profile->arena.failed ? hs_out_of_memory() : NULL;
}
