#include "sample/cpu_sampler.h"

#include "base/clock.h"

#include <unistd.h>

#define AUDIT_INTERVAL (100 * HS_MILLISECOND)
/* The kernel visits every thread to read the clock of a process. */
#define AUDIT_INTERVAL_PER_THREAD (200 * HS_MICROSECOND)
#define AUDITED_LIMIT 512 /* with more warm threads, a search costs less than an audit */
#define COLD_SHARE 50     /* cold threads matter if they use one part in so many of the CPU */
#define SEARCH_AUDITS 3   /* a search lasts for so many */
#define CROWD 4           /* runnable threads for each processor */
#define CROWD_MEMORY HS_SECOND
#define STATE_BATCH 32 /* states are read just before they are needed */

/* A thread that is in Java or the VM is always examined. Of the others, about so many are in each
 * round, and their samples weigh more. */
#define NATIVE_LOOKS 64
#define BLOCKED_LOOKS 16
#define SEARCH_LOOKS 48

/* A poorer kind of sample is used while fewer than one round in so many gives the better. */
#define SCARCE_SHARE 10
#define TRIAL_ROUNDS 10
#define OVERDUE_PERIODS 8

typedef struct {
    double native, blocked; /* how many such threads there are for each that is examined */
} strides;

typedef struct {
    hs_cpu_sampler *cpu;
    /* A stop lets another thread on, at the start of its work and not at a random point of it. So
     * each processor gives one sample. */
    cpu_set_t unsampled;
    int unsampled_count, runnable_count;
    bool is_prepared;
} round_state;

static void add_sample(void *context, const hs_thread *model)
{
    hs_cpu_sampler *cpu = context;
    /* Its stack is always its name. It is easier to catch than others, so must not be pooled. */
    if (!hs_is_mixed(cpu->sampler) && !model->frames.count && model->name &&
        strstr(model->name, " CompilerThread"))
        cpu->stopped->account.kind = HS_ACCOUNT_EXACT;
    hs_ledger_add(&cpu->ledger, &cpu->stopped->account, hs_shown_stack(cpu->sampler, model),
                  cpu->weight);
}

/* A stop takes some microseconds to arrive. If they were counted for the call that the thread has
 * gone to sleep in, that would be most of a short request. */
static bool is_still_at_work(void *context)
{
    hs_cpu_sampler *cpu = context;
    return cpu->use != HS_ON_PROCESSOR ||
           !hs_has_slept_before_stop(&cpu->stopped->files, &cpu->stopped->switches);
}

hs_error *hs_begin_cpu_sampling(hs_cpu_sampler *cpu, hs_sampler *sampler, int64_t period)
{
    cpu->period = period;
    cpu->sampler = sampler;
    if (sched_getaffinity(sampler->process->pid, sizeof cpu->processors, &cpu->processors) != 0)
        memset(&cpu->processors, UINT8_MAX, sizeof cpu->processors);
    cpu->chance = (uint64_t)hs_now();
    sampler->receive = add_sample;
    sampler->is_wanted = is_still_at_work;
    sampler->context = cpu;
    sampler->list.ledger = &cpu->ledger;
    HS_TRY(hs_process_open(getpid(), &cpu->self));
    HS_TRY(hs_list_sampled_threads(&sampler->list, &sampler->stacks));
    hs_start_process_clock(&cpu->threads, sampler->process);
    cpu->audited_at = hs_now();
    cpu->audit_due = cpu->searching_until = hs_now() + AUDIT_INTERVAL;
    return NULL;
}

void hs_cpu_sampler_free(hs_cpu_sampler *cpu)
{
    if (cpu->sampler)
        hs_process_close(&cpu->self);
    hs_arena_free(&cpu->threads.arena);
    hs_arena_free(&cpu->ledger.arena);
}

/* The threads on our own processor are the hardest to sample, so it must not always be the same.
 * We stay where we are if we may run on one that the JVM does not use. */
static void move_to_next_processor(hs_cpu_sampler *cpu)
{
    cpu_set_t ours, shared;
    if (sched_getaffinity(0, sizeof ours, &ours) != 0)
        return;
    CPU_AND(&shared, &ours, &cpu->processors);
    if (!CPU_EQUAL(&shared, &ours))
        return;
    do
        cpu->last_processor = (cpu->last_processor + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu->last_processor, &shared));
    CPU_ZERO(&ours);
    CPU_SET(cpu->last_processor, &ours);
    sched_setaffinity(0, sizeof ours, &ours);
}

void hs_begin_cpu_tracer(hs_cpu_sampler *cpu)
{
    bool is_crowded = hs_now() < cpu->crowded_until;
    if (is_crowded || cpu->is_saturated)
        move_to_next_processor(cpu);
    cpu->arrival = hs_begin_arrivals(&cpu->self, is_crowded);
}

void hs_end_cpu_tracer(hs_cpu_sampler *cpu)
{
    hs_close_task_files(&cpu->arrival.files);
}

/* At least 0, and less than 1. */
static double draw(hs_cpu_sampler *cpu)
{
    cpu->chance = hs_mix(cpu->chance, HS_HASH_START);
    return (double)(cpu->chance >> 11) / (double)(UINT64_C(1) << 53);
}

static bool is_blocked(const hs_cpu_sampler *cpu, const hs_sampled_thread *thread)
{
    return thread->address && thread->state == cpu->sampler->snapshot->vm->layout.state_blocked;
}

static bool is_scarce(const hs_cpu_sampler *cpu, uint64_t count)
{
    return cpu->rounds > TRIAL_ROUNDS && count * SCARCE_SHARE < cpu->rounds;
}

static bool has_long_runs(const hs_sampled_thread *thread)
{
    return hs_run_class(&thread->account) == HS_LONG_RUNS;
}

/* Where we never get to see a thread on its processor, the place at which it waits for one is the
 * next best thing, if it computes for long stretches. */
static bool is_overdue(const hs_cpu_sampler *cpu, const hs_sampled_thread *thread)
{
    return thread->account.cpu_time - thread->sampled_cpu_time > OVERDUE_PERIODS * cpu->period &&
           has_long_runs(thread) && !is_blocked(cpu, thread);
}

static bool is_unsampled(const round_state *round, int processor)
{
    return CPU_ISSET((size_t)processor % CPU_SETSIZE, &round->unsampled);
}

/* Without this, a thread that shares our processor would never be seen. But the scheduler lets us
 * in less readily during a system call, which skews a thread that makes many. */
static bool may_be_displaced(const hs_cpu_sampler *cpu, const hs_sampled_thread *thread)
{
    const hs_arrival *arrival = &cpu->arrival;
    return arrival->instant && (!arrival->is_late || is_scarce(cpu, cpu->prompt_rounds)) &&
           (!thread || has_long_runs(thread) || is_scarce(cpu, cpu->found_running));
}

/* Whether `thread` could still give a sample in this round; for NULL, whether any could. */
static bool is_worth_a_look(const round_state *round, const hs_sampled_thread *thread)
{
    const hs_cpu_sampler *cpu = round->cpu;
    bool may_find_overdue = cpu->rounds % OVERDUE_PERIODS == 0;
    bool has_ours = is_unsampled(round, cpu->arrival.processor);
    return !cpu->sampler->freeze.has_stuck &&
           (round->unsampled_count > has_ours || !cpu->arrival.can_tell || may_find_overdue ||
            (has_ours && may_be_displaced(cpu, thread)));
}

static hs_error *take_sample(round_state *round, hs_sampled_thread *thread)
{
    hs_cpu_sampler *cpu = round->cpu;
    cpu->stopped = thread;
    thread->sampled_cpu_time = thread->account.cpu_time;
    if (!thread->address && !hs_is_mixed(cpu->sampler)) {
        hs_thread model = hs_named_model(thread);
        add_sample(cpu, &model);
        return NULL;
    }
    round->is_prepared = false;
    HS_TRY(hs_stop_and_sample(cpu->sampler, &(hs_sampled_list){&thread, 1, 1}));
    hs_note_arrival(&cpu->arrival);
    return NULL;
}

/* A thread may have been given other processors than the process. */
static void note_processor(round_state *round, int processor)
{
    size_t bit = (size_t)processor % CPU_SETSIZE;
    if (CPU_ISSET(bit, &round->cpu->processors))
        return;
    CPU_SET(bit, &round->cpu->processors);
    CPU_SET(bit, &round->unsampled);
    round->unsampled_count++;
}

static hs_error *examine(round_state *round, hs_sampled_thread *thread, double weight)
{
    hs_cpu_sampler *cpu = round->cpu;
    hs_read_thread_clock(&cpu->threads, thread);
    if (hs_is_only_named(cpu->sampler, thread) || thread->is_idle)
        return NULL;
    int processor = hs_runnable_on(&thread->files);
    if (processor < 0) {
        thread->is_idle = thread->runs > 0;
        return NULL;
    }
    hs_warm_up(&cpu->threads, thread);
    note_processor(round, processor);
    round->runnable_count++;
    if (is_overdue(cpu, thread)) {
        cpu->use = HS_RUNNABLE;
        cpu->weight = weight;
        cpu->skewed_samples++;
        hs_prepare_sample(cpu->sampler);
        return take_sample(round, thread);
    }
    if (!is_unsampled(round, processor) ||
        (processor == cpu->arrival.processor && cpu->arrival.can_tell &&
         !may_be_displaced(cpu, thread)))
        return NULL;
    /* Nothing may come between finding it on a processor and stopping it. */
    if (!round->is_prepared)
        hs_prepare_sample(cpu->sampler);
    round->is_prepared = true;
    cpu->use = hs_find_processor_use(&thread->files, &thread->switches, processor, &cpu->arrival);
    if (cpu->use == HS_OFF_PROCESSOR || (cpu->use == HS_RUNNABLE && is_blocked(cpu, thread)))
        return NULL;
    if (cpu->use != HS_RUNNABLE) {
        CPU_CLR((size_t)processor % CPU_SETSIZE, &round->unsampled);
        round->unsampled_count--;
    }
    cpu->found_running += cpu->use == HS_ON_PROCESSOR;
    cpu->runnable_samples += cpu->use == HS_RUNNABLE;
    cpu->skewed_samples +=
        cpu->use == HS_DISPLACED && (cpu->arrival.is_late || !has_long_runs(thread));
    cpu->weight = weight;
    return take_sample(round, thread);
}

static double stride_of(size_t count, size_t looks)
{
    return count > looks ? (double)count / (double)looks : 1;
}

static double stride_for(const hs_layout *layout, const hs_sampled_thread *thread, strides by_state)
{
    if (!thread->address)
        return by_state.native;
    if (thread->state == layout->state_in_java || thread->state == layout->state_in_vm)
        return 1;
    return thread->state == layout->state_blocked ? by_state.blocked : by_state.native;
}

/* Goes once round the list, from a random place, until every processor has given its sample. */
static hs_error *scan(round_state *round, const hs_sampled_list *list, strides by_state)
{
    hs_cpu_sampler *cpu = round->cpu;
    hs_vm *vm = cpu->sampler->snapshot->vm;
    size_t first = (size_t)(draw(cpu) * (double)list->count);
    for (size_t i = 0; i < list->count && is_worth_a_look(round, NULL); i++) {
        size_t at = (first + i) % list->count, left = list->count - at;
        if (i == 0 || at % STATE_BATCH == 0)
            hs_read_thread_states(vm, list->items + at, left < STATE_BATCH ? left : STATE_BATCH);
        double stride = stride_for(&vm->layout, list->items[at], by_state);
        if (draw(cpu) * stride < 1 && is_worth_a_look(round, list->items[at]))
            HS_TRY(examine(round, list->items[at], stride));
    }
    return NULL;
}

/* By the states that the last rounds found. */
static strides strides_of_warm(const hs_cpu_sampler *cpu)
{
    size_t blocked = 0;
    HS_EACH (thread, cpu->threads.warm)
        blocked += is_blocked(cpu, *thread);
    return (strides){stride_of(cpu->threads.warm.count - blocked, NATIVE_LOOKS),
                     stride_of(blocked, BLOCKED_LOOKS)};
}

static hs_error *scan_cold(round_state *round)
{
    hs_cpu_sampler *cpu = round->cpu;
    const hs_sampled_list *cold = &cpu->threads.cold;
    /* One in each round finds those that use too little to start a search. */
    if (cold->count)
        hs_read_thread_clock(&cpu->threads, cold->items[cpu->next_cold++ % cold->count]);
    double stride = stride_of(cold->count, SEARCH_LOOKS);
    return hs_now() < cpu->searching_until ? scan(round, cold, (strides){stride, stride}) : NULL;
}

static void audit(hs_cpu_sampler *cpu)
{
    hs_warm_threads *threads = &cpu->threads;
    int64_t now = hs_now(), used_before = threads->used_time;
    if (now < cpu->audit_due)
        return;
    int64_t interval =
        AUDIT_INTERVAL + AUDIT_INTERVAL_PER_THREAD * (int64_t)cpu->sampler->list.all.count;
    cpu->audit_due = now + interval;
    if (threads->warm.count > AUDITED_LIMIT)
        hs_read_process_clock(threads);
    if (threads->warm.count > AUDITED_LIMIT ||
        hs_audit_clocks(threads) > (threads->used_time - used_before) / COLD_SHARE)
        cpu->searching_until = now + SEARCH_AUDITS * interval;
    /* Less than half a processor was left. */
    int64_t elapsed = now - cpu->audited_at;
    cpu->is_saturated =
        threads->used_time - used_before > elapsed * CPU_COUNT(&cpu->processors) - elapsed / 2;
    cpu->audited_at = now;
}

hs_error *hs_sample_cpu(hs_cpu_sampler *cpu)
{
    hs_sampler *sampler = cpu->sampler;
    round_state round = {cpu, cpu->processors, .unsampled_count = CPU_COUNT(&cpu->processors)};
    hs_note_arrival(&cpu->arrival);
    cpu->rounds++;
    cpu->prompt_rounds += cpu->arrival.instant && !cpu->arrival.is_late;
    HS_TRY(hs_update_sampled_threads(&sampler->list, &sampler->stacks));
    hs_sort_by_warmth(&cpu->threads, &sampler->list);
    HS_TRY(scan(&round, &cpu->threads.warm, strides_of_warm(cpu)));
    HS_TRY(scan_cold(&round));
    if (round.runnable_count > CROWD * CPU_COUNT(&cpu->processors))
        cpu->crowded_until = hs_now() + CROWD_MEMORY;
    audit(cpu);
    bool has_failed =
        cpu->threads.arena.failed || cpu->ledger.arena.failed || sampler->profile->arena.failed;
    return has_failed ? hs_out_of_memory() : NULL;
}
