/* Taking the stacks of a running JVM over and over. Only the threads that are sampled stop. */
#ifndef HS_SAMPLE_SAMPLER_H
#define HS_SAMPLE_SAMPLER_H

#include "access/live/freeze.h"
#include "native/library.h"
#include "sample/sampled_threads.h"

typedef struct {
    const hs_process *process;
    const hs_record_options *options;
    hs_profile *profile;
    hs_snapshot *snapshot;
    hs_freeze freeze;
    hs_sampled_threads list;
    hs_arena stacks; /* of the sample in hand */
    hs_native native;
    hs_arena routines; /* of native code: they outlast each sample, and are named at the end */
    /* Gets the sample of each thread that was stopped. */
    void (*receive)(void *context, const hs_thread *model);
    /* If it is set, it is asked while the threads are stopped whether they are still wanted. */
    bool (*is_wanted)(void *context);
    void *context;
    uint64_t epoch; /* from before the sample in hand */
    uint64_t stops, taken, dropped;
    uint64_t coarse; /* samples in code that has debug information only at safepoints */
} hs_sampler;

/* The snapshot must have a limit. The sampler must not move. All that it is given must outlive it.
 * Set `receive` next. */
void hs_sampler_init(hs_sampler *sampler, const hs_process *process, hs_snapshot *snapshot,
                     const hs_record_options *options, hs_profile *profile);
void hs_sampler_free(hs_sampler *sampler);
/* Does what can be done before the threads are chosen, so that they can then be stopped at once. */
void hs_prepare_sample(hs_sampler *sampler);
/* Whether what was read since then may have been moved or freed. */
bool hs_has_collected(hs_sampler *sampler);
/* Call these two as the tracer. The first needs hs_prepare_sample before each call. */
hs_error *hs_stop_and_sample(hs_sampler *sampler, const hs_sampled_list *chosen);
/* One sample of each Java thread that runs, or waits for a processor. */
hs_error *hs_sample_runnable(hs_sampler *sampler);
/* Its place in the profile, not yet counted; NULL if the options leave it out. */
hs_call *hs_shown_stack(hs_sampler *sampler, const hs_thread *model);

static inline bool hs_is_mixed(const hs_sampler *sampler)
{
    return sampler->options->flags & HS_DUMP_MIXED;
}

#endif
