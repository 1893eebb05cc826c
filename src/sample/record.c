#include "sample/record.h"

#include "base/clock.h"
#include "model/words.h"
#include "native/symbols.h"
#include "sample/sampler.h"

#include <inttypes.h>
#include <stdlib.h>

/* The tracer ends this often: then Ctrl-Z can take effect, and the caller is heard. */
#define TRACER_LIFE (100 * HS_MILLISECOND)

#define REFUSAL_TIMEOUT (2 * HS_SECOND) /* a dump may have the threads for a while */

typedef struct {
    hs_sampler sampler;
    int64_t start, end, period, sampled_at;
    uint64_t contended_rounds; /* those that were lost to another hotstack */
    uint64_t slot, rounds;     /* the period in hand, and how many have had their sample */
} recording;

/* Each period has its sample at some other moment, so that no rhythm of the program's can hide. */
static int64_t due_time(const recording *state)
{
    uint64_t chance = hs_mix(hs_mix((uint64_t)state->start, state->slot), HS_HASH_START);
    return state->start + (int64_t)state->slot * state->period +
           (int64_t)(chance % (uint64_t)state->period);
}

static hs_error *sample_for_a_while(void *context)
{
    recording *state = context;
    int64_t limit = hs_now() + TRACER_LIFE < state->end ? hs_now() + TRACER_LIFE : state->end;
    state->sampler.freeze.has_stuck = false;
    for (int64_t now; (now = hs_now()) < limit && !state->sampler.freeze.has_stuck;) {
        int64_t due = due_time(state);
        if (now < due) {
            hs_sleep((due < limit ? due : limit) - now);
            continue;
        }
        state->sampler.freeze.contended = 0;
        HS_AUTO_ERROR hs_error *error = hs_take_samples(&state->sampler);
        bool is_contended = state->sampler.freeze.contended;
        bool is_lasting = !state->sampled_at || now - state->sampled_at > REFUSAL_TIMEOUT;
        if (error && !is_contended && (state->sampler.freeze.failure || is_lasting))
            return hs_error_take(&error);
        state->rounds += !error;
        state->contended_rounds += is_contended;
        state->sampled_at = !error || is_contended ? now : state->sampled_at;
        /* Periods that have passed meanwhile are not made up for, and the JVM gets a rest. */
        uint64_t free_again =
            (uint64_t)((hs_now() + (hs_now() - now) - state->start) / state->period);
        state->slot = free_again > state->slot ? free_again : state->slot + 1;
    }
    return NULL;
}

#define add_note(profile, ...)                                                                     \
    HS_PUSH(&(profile)->arena, (profile)->notes, hs_arena_format(&(profile)->arena, __VA_ARGS__))

static void describe(const recording *state)
{
    const hs_sampler *sampler = &state->sampler;
    hs_profile *profile = sampler->profile;
    int64_t took = hs_now() - state->start;
    profile->title = hs_arena_format(
        &profile->arena, "Process %d: %" PRIu64 " %s samples in %" PRId64 " s",
        sampler->process->pid, profile->root.total,
        sampler->options->wall_clock ? "wall-clock" : "on-CPU", (took + HS_SECOND / 2) / HS_SECOND);
    if (state->rounds + 2 < state->slot - state->slot / 10)
        add_note(profile, "only %d samples a second could be taken",
                 (int)((double)state->rounds / hs_seconds(took)));
    if (state->contended_rounds > state->rounds / 2) {
        profile->is_partial = true;
        add_note(profile,
                 "another hotstack had the threads paused in %" PRIu64 " of %" PRIu64 " rounds",
                 state->contended_rounds, state->contended_rounds + state->rounds);
    }
    if (sampler->dropped > profile->root.total / 20)
        add_note(profile,
                 "%" PRIu64
                 " samples were dropped, because what they saw changed while it was read",
                 sampler->dropped);
    if (sampler->coarse && !hs_vm_flag(sampler->snapshot->vm, "DebugNonSafepoints", 1, false))
        add_note(profile,
                 "%" PRIu64 " samples were in compiled code, where the JVM records inlined methods "
                 "only at safepoints: their time may count as their caller's. To tell them apart, "
                 "start it with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints",
                 sampler->coarse);
    if (!hs_is_tested_vm(sampler->snapshot->vm))
        add_note(profile, HS_UNTESTED_NOTE, sampler->snapshot->vm->name,
                 sampler->snapshot->vm->version);
    if (profile->is_full)
        add_note(profile,
                 "there were too many different stacks: the later ones end in [too many stacks]");
    if (!profile->root.total)
        add_note(profile, "no thread was sampled%s",
                 sampler->options->wall_clock ? "" : ": none was on a processor");
}

static hs_error *run(hs_process *process, recording *state)
{
    const hs_record_options *options = state->sampler.options;
    hs_profile *profile = state->sampler.profile;
    state->period = hs_timeout(1 / options->rate);
    state->start = hs_now();
    state->end = state->start + hs_timeout(options->duration);
    while (hs_now() < state->end &&
           (!options->goes_on ||
            options->goes_on(options->context, hs_seconds(hs_now() - state->start),
                             profile->root.total))) {
        HS_AUTO_ERROR hs_error *error = hs_run_as_tracer(sample_for_a_while, state);
        HS_AUTO_ERROR hs_error *death = hs_process_refresh(process);
        if ((error || death) && !profile->root.total)
            return hs_error_take(death ? &death : &error);
        if (error || death) {
            profile->is_partial = !death;
            add_note(profile, "the recording ended early: %s",
                     hs_error_message(death ? death : error));
            break;
        }
    }
    describe(state);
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
    hs_sampler_free(&state.sampler);
    return error || !profile->arena.failed ? error : hs_out_of_memory();
}
