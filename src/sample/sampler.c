#include "sample/sampler.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"
#include "query/mixed.h"

#define SNAPSHOT_LIMIT ((uint64_t)256 << 10) /* of a stack */
#define THREAD_SIZE ((size_t)4096)           /* more than a JavaThread takes */
#define LONGEST_WALK (20 * HS_MILLISECOND)   /* of threads that are stopped */

typedef HS_LIST(hs_subject *) subjects;

static bool is_mixed(const hs_sampler *sampler)
{
    return sampler->options->flags & HS_DUMP_MIXED;
}

static hs_call *count(hs_sampler *sampler, const hs_thread *model)
{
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
static bool copy_stacks(hs_reading *reading)
{
    hs_memory *memory = &reading->vm->memory;
    bool is_enough = true;
    HS_EACH (thread, reading->threads) {
        hs_address sp = hs_stack_pointer(reading->target->arch, &thread->os->registers);
        if (!thread->virtual_entry && hs_is_on_stack(thread, sp) &&
            thread->stack_high - sp <= SNAPSHOT_LIMIT)
            hs_memory_want(memory, sp - reading->target->arch->red_zone,
                           thread->stack_high - sp + reading->target->arch->red_zone);
        else
            is_enough = false;
    }
    hs_memory_fetch(memory);
    return is_enough;
}

/* One that has ended since it was listed no longer matches the thread that we stopped. */
static void take_stopped(hs_reading *reading, const hs_addresses *addresses)
{
    hs_memory_forget(&reading->vm->memory);
    HS_EACH (address, *addresses)
        hs_memory_want(&reading->vm->memory, *address, THREAD_SIZE);
    hs_memory_fetch(&reading->vm->memory);
    hs_read_thread_structs(&reading->reader, addresses, &reading->threads);
    size_t kept = 0;
    HS_EACH (thread, reading->threads)
        if (thread->os && thread->os->has_registers)
            reading->threads.items[kept++] = *thread;
    reading->threads.count = kept;
}

static hs_error *sample_running(hs_sampler *sampler, const subjects *chosen)
{
    hs_reading *reading = sampler->reading;
    hs_addresses addresses = {0};
    hs_reading_restart(reading);
    reading->reader.is_profiling = true;
    reading->target->threads.count = 0;
    HS_EACH (subject, *chosen) {
        HS_PUSH(&reading->target->arena, reading->target->threads, (*subject)->os);
        if ((*subject)->address)
            HS_PUSH(&reading->reader.scratch, addresses, (*subject)->address);
    }
    uint64_t epoch = epoch_of(reading->vm);
    HS_TRY(hs_freeze_begin(&sampler->freeze));
    take_stopped(reading, &addresses);
    bool is_released = !is_mixed(sampler) && copy_stacks(reading);
    if (is_released)
        hs_freeze_end(&sampler->freeze);
    else
        reading->reader.deadline = hs_now() + LONGEST_WALK;
    hs_read_listed_threads(reading);
    if (is_mixed(sampler))
        hs_capture_stacks(reading);
    if (!is_released)
        hs_freeze_end(&sampler->freeze);
    HS_EACH (subject, *chosen)
        if (!(*subject)->address)
            hs_add_foreign_thread(reading->dump, &(*subject)->os);
    if (is_mixed(sampler))
        hs_add_native_frames(reading);
    bool is_valid = epoch_of(reading->vm) == epoch;
    sampler->coarse += is_valid ? reading->reader.coarse_frames : 0;
    HS_EACH (model, reading->dump->threads)
        if (is_valid && !((*model)->mounted && hs_is_collecting(reading->vm)))
            count(sampler, *model);
        else
            sampler->dropped++;
    return NULL;
}

/* A thread that sleeps through the walk need not be stopped, which would wake it. */
static void sample_resting(hs_sampler *sampler, const subjects *chosen)
{
    hs_reading *reading = sampler->reading;
    hs_addresses addresses = {0};
    uint64_t epoch = epoch_of(reading->vm);
    hs_reading_restart(reading);
    reading->target->threads.count = 0;
    HS_EACH (subject, *chosen)
        HS_PUSH(&reading->reader.scratch, addresses, (*subject)->address);
    hs_read_thread_structs(&reading->reader, &addresses, &reading->threads);
    hs_walk_stacks(&reading->reader, &reading->threads);
    bool has_collected = epoch_of(reading->vm) != epoch || hs_is_collecting(reading->vm);
    for (size_t i = 0; i < reading->threads.count; i++) {
        hs_subject *subject = chosen->items[i];
        const hs_thread *model = reading->threads.items[i].model;
        /* One that has left the JVM may sleep on while another has its JavaThread. */
        if (model->nid == subject->os.inner_id && !(model->mounted && has_collected) &&
            hs_live_thread_state(sampler->process, subject->os.id) != 'R' &&
            hs_live_exact_thread_time(sampler->process, subject->os.id) == subject->resting_time) {
            subject->resting_place = count(sampler, model);
        } else {
            subject->resting_time = 0;
            sampler->dropped++;
        }
    }
}

typedef enum { LEAVE, NAME_ONLY, RESTING, RUNNING } treatment;

static treatment treat(hs_sampler *sampler, hs_subject *subject)
{
    const hs_layout *layout = &sampler->reading->vm->layout;
    bool is_blocked = subject->address && subject->state == layout->state_blocked;
    if (!sampler->options->wall_clock) {
        if (is_blocked || hs_live_thread_state(sampler->process, subject->os.id) != 'R')
            return LEAVE;
        return subject->address || is_mixed(sampler) ? RUNNING : NAME_ONLY;
    }
    if (is_mixed(sampler) || !subject->address)
        return is_mixed(sampler) ? RUNNING : LEAVE;
    int64_t time = hs_live_exact_thread_time(sampler->process, subject->os.id);
    bool is_same = time && time == subject->resting_time && subject->state != layout->state_in_java;
    if (is_same && subject->resting_place)
        hs_profile_count(subject->resting_place, 1);
    if (is_same)
        return LEAVE;
    char state = hs_live_thread_state(sampler->process, subject->os.id);
    subject->resting_time = state == 'R' ? 0 : time;
    return state == 'Z'                                                       ? LEAVE
           : subject->resting_time && subject->state != layout->state_in_java ? RESTING
                                                                              : RUNNING;
}

hs_error *hs_take_samples(hs_sampler *sampler)
{
    HS_TRY(hs_update_roster(sampler));
    HS_AUTO_ARENA hs_arena scratch = {0};
    subjects running = {0}, resting = {0};
    HS_EACH (subject, sampler->subjects) {
        treatment chosen = treat(sampler, subject);
        if (chosen == NAME_ONLY)
            count(sampler, &(hs_thread){.name = subject->os.name, .end = HS_END_NOT_JAVA});
        else if (chosen == RESTING)
            HS_PUSH(&scratch, resting, subject);
        else if (chosen == RUNNING && HS_PUSH(&scratch, running, subject))
            subject->resting_time = 0;
    }
    if (resting.count)
        sample_resting(sampler, &resting);
    /* These come last: one that never stopped is free only once the tracer has ended. */
    if (running.count)
        HS_TRY(sample_running(sampler, &running));
    return scratch.failed || sampler->profile->arena.failed ? hs_out_of_memory() : NULL;
}
