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
    /* If it is set, it gets the samples in place of the profile. */
    void (*receive)(void *context, const hs_thread *model);
    void *context;
    uint64_t dropped;
    uint64_t coarse; /* samples in code that has debug information only at safepoints */
} hs_sampler;

/* The sampler must not move. All that it is given must outlive it. */
void hs_sampler_init(hs_sampler *sampler, const hs_process *process, hs_snapshot *snapshot,
                     const hs_record_options *options, hs_profile *profile);
void hs_sampler_free(hs_sampler *sampler);
/* One sample of each thread that the options ask for. Call it as the tracer. */
hs_error *hs_take_samples(hs_sampler *sampler);

#endif
