#include "sample/record.h"

#include "base/clock.h"
#include "model/words.h"
#include "native/symbols.h"
#include "sample/cpu_counts.h"
#include "sample/wall_sampler.h"

#include <inttypes.h>
#include <stdlib.h>

/* The tracer ends this often: then Ctrl-Z can take effect, and the caller is heard. */
#define TRACER_LIFE (100 * HS_MILLISECOND)

#define REFUSAL_TIMEOUT (2 * HS_SECOND) /* a dump may have the threads for a while */

typedef struct {
    hs_sampler sampler;
    hs_cpu_sampler cpu; /* one of these two is in use */
    hs_wall_sampler wall;
    int64_t start, end, period;
    int64_t refused_since;     /* with no thread stopped since then; or 0 */
    uint64_t contended_rounds; /* those that were lost to another hotstack */
    uint64_t stopping_rounds;  /* those that had a thread to stop, and did */
    uint64_t slot, rounds;     /* the period in hand, and how many have had their sample */
} recording;

/* Each period has its sample at some other moment, so that no rhythm of the program's can hide. */
static int64_t due_time(const recording *state)
{
    uint64_t chance = hs_mix(hs_mix((uint64_t)state->start, state->slot), HS_HASH_START);
    return state->start + (int64_t)state->slot * state->period +
           (int64_t)(chance % (uint64_t)state->period);
}

/* Gives an error only if it is to end the recording. */
static hs_error *take_round(recording *state)
{
    hs_sampler *sampler = &state->sampler;
    uint64_t stops = sampler->stops;
    sampler->freeze.contended = 0;
    HS_AUTO_ERROR hs_error *error = sampler->options->wall_clock
                                        ? hs_sample_wall_clock(&state->wall)
                                        : hs_sample_cpu(&state->cpu);
    bool is_contended = sampler->freeze.contended;
    state->rounds += !error;
    state->stopping_rounds += !error && sampler->stops > stops;
    state->contended_rounds += is_contended;
    if (is_contended || sampler->stops > stops)
        state->refused_since = 0;
    if (!error || is_contended)
        return NULL;
    if (!state->refused_since)
        state->refused_since = hs_now();
    bool is_lasting = !(sampler->stops + state->contended_rounds) ||
                      hs_now() - state->refused_since > REFUSAL_TIMEOUT;
    return sampler->freeze.failure || is_lasting ? hs_error_take(&error) : NULL;
}

static hs_error *take_rounds(recording *state)
{
    int64_t limit = hs_now() + TRACER_LIFE < state->end ? hs_now() + TRACER_LIFE : state->end;
    int64_t used = 0;
    bool is_wall_clock = state->sampler.options->wall_clock;
    state->sampler.freeze.has_stuck = false;
    for (int64_t now; (now = hs_now()) < limit && !state->sampler.freeze.has_stuck;) {
        int64_t due = due_time(state);
        if (now < due) {
            if (!is_wall_clock)
                hs_note_departure(&state->cpu.arrival);
            hs_sleep((due < limit ? due : limit) - now);
            if (due > limit || hs_now() < due)
                continue;
            now = hs_now();
        }
        HS_TRY(take_round(state));
        /* Periods that have passed meanwhile are not made up for, and the JVM gets a rest. A round
         * on CPU holds one thread at a time, and mostly waits for that to get a processor. */
        int64_t used_before = used;
        used = hs_clock(CLOCK_THREAD_CPUTIME_ID);
        int64_t rest = is_wall_clock ? hs_now() - now : used - used_before;
        uint64_t free_again = (uint64_t)((hs_now() + rest - state->start) / state->period);
        state->slot = free_again > state->slot ? free_again : state->slot + 1;
    }
    return NULL;
}

static hs_error *sample_for_a_while(void *context)
{
    recording *state = context;
    if (state->sampler.options->wall_clock)
        return take_rounds(state);
    hs_begin_cpu_tracer(&state->cpu);
    hs_error *error = take_rounds(state);
    hs_end_cpu_tracer(&state->cpu);
    return error;
}

static void describe(const recording *state, int64_t took)
{
    const hs_sampler *sampler = &state->sampler;
    hs_profile *profile = sampler->profile;
    profile->title = hs_arena_format(
        &profile->arena, "Process %d: %" PRIu64 " %s samples in %" PRId64 " s",
        sampler->process->pid, profile->root.total,
        sampler->options->wall_clock ? "wall-clock" : "on-CPU", (took + HS_SECOND / 2) / HS_SECOND);
    if (state->rounds + 2 < state->slot - state->slot / 10)
        hs_profile_add_note(profile, "only %d samples a second could be taken",
                            (int)((double)state->rounds / hs_seconds(took)));
    if (state->contended_rounds > state->stopping_rounds / 2) {
        profile->is_partial = true;
        hs_profile_add_note(
            profile, "another hotstack had the threads paused in %" PRIu64 " of %" PRIu64 " rounds",
            state->contended_rounds, state->contended_rounds + state->rounds);
    }
    if (sampler->dropped > sampler->taken / 20)
        hs_profile_add_note(
            profile,
            "%" PRIu64 " samples were dropped, because what they saw changed while it was read",
            sampler->dropped);
    if (sampler->coarse && !hs_vm_flag(sampler->snapshot->vm, "DebugNonSafepoints", 1, false))
        hs_profile_add_note(
            profile,
            "%" PRIu64 " samples were in compiled code, where the JVM records inlined methods "
            "only at safepoints: their time may count as their caller's. To tell them apart, "
            "start it with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints",
            sampler->coarse);
    if (!hs_is_tested_vm(sampler->snapshot->vm))
        hs_profile_add_note(profile, HS_UNTESTED_NOTE, sampler->snapshot->vm->name,
                            sampler->snapshot->vm->version);
    const char *overrun =
        hs_describe_overrun(&profile->arena, sampler->snapshot->pause, sampler->snapshot->limit);
    if (overrun)
        hs_profile_add_note(profile, "%s", overrun);
    if (profile->is_full)
        hs_profile_add_note(
            profile,
            "there were too many different stacks: the later ones end in [too many stacks]");
    if (!profile->root.total)
        hs_profile_add_note(profile, "no thread was sampled%s",
                            sampler->options->wall_clock ? "" : ": none was on a processor");
}

static hs_error *sample_to_the_end(hs_process *process, recording *state, bool *has_died)
{
    const hs_record_options *options = state->sampler.options;
    while (hs_now() < state->end &&
           (!options->goes_on ||
            options->goes_on(options->context, hs_seconds(hs_now() - state->start),
                             state->sampler.taken))) {
        HS_AUTO_ERROR hs_error *error = hs_run_as_tracer(sample_for_a_while, state);
        HS_AUTO_ERROR hs_error *death = hs_process_refresh(process);
        *has_died = death;
        if (error || death)
            return hs_error_take(death ? &death : &error);
    }
    return NULL;
}

static hs_error *run(hs_process *process, recording *state)
{
    const hs_record_options *options = state->sampler.options;
    hs_profile *profile = state->sampler.profile;
    state->period = hs_timeout(1 / options->rate);
    HS_TRY(options->wall_clock
               ? hs_begin_wall_sampling(&state->wall, &state->sampler)
               : hs_begin_cpu_sampling(&state->cpu, &state->sampler, state->period));
    state->start = hs_now();
    state->end = state->start + hs_timeout(options->duration);
    bool has_died = false;
    HS_AUTO_ERROR hs_error *error = sample_to_the_end(process, state, &has_died);
    int64_t took = hs_now() - state->start;
    if (!options->wall_clock)
        HS_TRY(hs_count_cpu_samples(&state->cpu));
    if (error && !(state->sampler.taken && profile->root.total))
        return hs_error_take(&error);
    if (error) {
        profile->is_partial = !has_died;
        hs_profile_add_note(profile, "the recording ended early: %s", hs_error_message(error));
    }
    describe(state, took);
    return NULL;
}

hs_error *hs_record(hs_process *process, hs_snapshot *snapshot, const hs_record_options *options,
                    hs_profile *profile)
{
    recording state = {0};
    hs_sampler_init(&state.sampler, process, snapshot, options, profile);
    hs_error *error = run(process, &state);
    if (!error && options->flags & HS_DUMP_MIXED) {
        hs_name_locations(&state.sampler.native, HS_CHEAP_LINES);
        hs_profile_name_places(profile);
    }
    hs_cpu_sampler_free(&state.cpu);
    hs_arena_free(&state.wall.threads.arena);
    hs_sampler_free(&state.sampler);
    return error || !profile->arena.failed ? error : hs_out_of_memory();
}
