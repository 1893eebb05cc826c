#include "waits/spin_watch.h"

#include "analysis/activity.h"
#include "base/clock.h"
#include "hotspot/vm/thread_list.h"
#include "proc/thread_clocks.h"
#include "sample/sampler.h"
#include "snapshot/live_snapshot.h"

#define SAMPLE_COUNT 16
#define LEAST_SAMPLES 3
#define LEAST_REPEATS 2
#define LOOP_METHOD_LIMIT 3
#define SLEEPS_PER_OPERATION                                                                       \
    2 /* other than a collection, such as the revocation of a biased lock */

typedef struct {
    hs_thread *thread;
    int64_t sleeps, transferred;
    uint64_t methods[LOOP_METHOD_LIMIT + 1];
    size_t method_count, sample_count;
    uint64_t states[SAMPLE_COUNT]; /* hashes of its registers */
    size_t state_count, repeat_count;
    int64_t cpu_time; /* at the last of those */
} watched_thread;

typedef struct {
    hs_arena arena;
    hs_map by_id;
    HS_LIST(watched_thread) threads;
    hs_sampler sampler;
    int64_t duration;
    pid_t vm_thread; /* or 0 */
} watch;

static bool is_busy(const hs_thread *thread)
{
    return (thread->wants_cpu || thread->holds_up_safepoint) && thread->is_java &&
           thread->host_nid > 0 && (thread->frames.count || hs_end_is_failure(thread->end));
}

bool hs_has_busy_threads(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (is_busy(*thread))
            return true;
    return false;
}

/* One that has had no processor since the last sample is unchanged for that reason. */
static void note_registers(const hs_sampler *sampler, const hs_thread *model,
                           watched_thread *watched)
{
    int64_t cpu_time =
        hs_read_schedule(sampler->process, (pid_t)watched->thread->host_nid).cpu_time;
    if (cpu_time - watched->cpu_time < HS_MILLISECOND || watched->state_count == SAMPLE_COUNT)
        return;
    watched->cpu_time = cpu_time;
    HS_EACH (thread, sampler->snapshot->threads) {
        if (thread->model != model)
            continue;
        uint64_t state =
            hs_hash(HS_HASH_START, &thread->os->registers, sizeof thread->os->registers);
        bool is_repeat = false;
        for (size_t i = 0; i < watched->state_count; i++)
            is_repeat |= watched->states[i] == state;
        watched->repeat_count += is_repeat;
        watched->states[watched->state_count++] = state;
    }
}

static void note_sample(void *context, const hs_thread *model)
{
    watch *state = context;
    watched_thread *watched = hs_map_get(&state->by_id, (uint64_t)model->number);
    if (watched && hs_activity_of(model) == HS_RUNNING)
        note_registers(&state->sampler, model, watched);
    if (watched)
        watched->sample_count += model->frames.count > 0;
    if (watched && hs_is_near_top(model, HS_ROLE_AWAITS_WORK))
        watched->thread->cpu_use = HS_USE_WORKING;
    HS_EACH (frame, hs_working_part(model)->frames) {
        if (hs_frame_has_role(frame, HS_ROLE_JDK_CODE))
            continue;
        uint64_t method = hs_routine_hash(frame->routine);
        for (size_t i = 0; watched && i < watched->method_count; i++)
            watched = watched->methods[i] == method ? NULL : watched;
        if (watched && watched->method_count < HS_COUNT(watched->methods))
            watched->methods[watched->method_count++] = method;
        return;
    }
}

static hs_error *take_samples(void *context)
{
    watch *state = context;
    int64_t end = hs_now() + state->duration;
    for (int i = 0; i < SAMPLE_COUNT && hs_now() < end && !state->sampler.freeze.has_stuck; i++) {
        HS_TRY(hs_sample_runnable(&state->sampler));
        hs_sleep(state->duration / SAMPLE_COUNT);
    }
    return NULL;
}

/* The VM thread sleeps at least once after each. */
static int64_t count_operations(const hs_process *process, const watch *state)
{
    return state->vm_thread > 0 ? hs_count_sleeps(process, state->vm_thread) : 0;
}

/* Returns whether any is left that has neither waited nor read nor written. */
static bool watch_quietly(const hs_process *process, hs_vm *vm, watch *state)
{
    HS_EACH (watched, state->threads) {
        watched->sleeps = hs_count_sleeps(process, (pid_t)watched->thread->host_nid);
        watched->transferred = hs_count_transferred(process, (pid_t)watched->thread->host_nid);
    }
    uint64_t collections = hs_collection_count(vm);
    int64_t operations = count_operations(process, state);
    hs_sleep(state->duration);
    operations = count_operations(process, state) - operations;
    hs_memory_forget(&vm->memory);
    collections = (hs_collection_count(vm) - collections) & UINT16_MAX;
    bool any = false;
    HS_EACH (watched, state->threads) {
        pid_t id = (pid_t)watched->thread->host_nid;
        int64_t sleeps = hs_count_sleeps(process, id) - watched->sleeps;
        /* Then it has reached the safepoint: it was only waiting for a processor. */
        watched->thread->holds_up_safepoint &= sleeps <= 0;
        bool works = sleeps > HS_SLEEPS_ALLOWED + HS_SLEEPS_PER_COLLECTION * (int64_t)collections +
                                  (collections ? 0 : SLEEPS_PER_OPERATION * operations) ||
                     hs_count_transferred(process, id) != watched->transferred;
        watched->thread->cpu_use = works ? HS_USE_WORKING : HS_USE_COMPUTING;
        any |= !works;
    }
    return any;
}

static void sample(const hs_process *process, hs_snapshot *snapshot, watch *state)
{
    HS_AUTO_PROFILE hs_profile unused = {0};
    hs_record_options options = {0};
    hs_sampler_init(&state->sampler, process, snapshot, &options, &unused);
    state->sampler.receive = note_sample;
    state->sampler.context = state;
    hs_error_free(hs_run_as_tracer(take_samples, state));
    hs_sampler_free(&state->sampler);
    HS_EACH (watched, state->threads) {
        hs_thread *thread = watched->thread;
        if (thread->cpu_use != HS_USE_COMPUTING)
            continue;
        if (hs_count_transferred(process, (pid_t)thread->host_nid) != watched->transferred)
            thread->cpu_use = HS_USE_WORKING;
        else if (watched->sample_count >= LEAST_SAMPLES &&
                 watched->method_count <= LOOP_METHOD_LIMIT)
            thread->cpu_use =
                watched->repeat_count >= LEAST_REPEATS ? HS_USE_REPEATING : HS_USE_LOOPING;
    }
}

void hs_watch_busy_threads(const hs_process *process, hs_snapshot *snapshot, int64_t duration,
                           hs_dump *dump)
{
    if (!hs_succeeded(hs_open_live_snapshot(process, snapshot)))
        return;
    const hs_thread *vm_thread = hs_thread_named(dump, "VM Thread");
    watch state = {.duration = duration / 2,
                   .vm_thread = vm_thread ? (pid_t)vm_thread->host_nid : 0};
    HS_EACH (thread, dump->threads)
        if (is_busy(*thread))
            HS_PUSH(&state.arena, state.threads, (watched_thread){.thread = *thread});
    HS_EACH (watched, state.threads)
        hs_map_put(&state.arena, &state.by_id, (uint64_t)watched->thread->number, watched);
    if (watch_quietly(process, snapshot->vm, &state))
        sample(process, snapshot, &state);
    else
        hs_sleep(state.duration);
    hs_arena_free(&state.arena);
}
