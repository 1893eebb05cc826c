/* Sampling the threads that are on a processor, at a cost that idle threads add little to. */
#ifndef HS_SAMPLE_CPU_SAMPLER_H
#define HS_SAMPLE_CPU_SAMPLER_H

#include "sample/sampler.h"
#include "sample/warm_threads.h"

/* Zero-initialise. */
typedef struct {
    hs_sampler *sampler;
    int64_t period;
    hs_process self;
    hs_arrival arrival; /* the tracer's, which its owner keeps up before each sleep */
    hs_warm_threads threads;
    hs_cpu_ledger ledger;
    cpu_set_t processors; /* that the JVM runs on */
    uint64_t chance;
    size_t next_cold;
    int64_t crowded_until; /* many of its threads have been waiting for a processor */
    bool is_saturated;     /* it has been using all of its processors */
    size_t last_processor; /* that a tracer was moved to */
    int64_t audited_at, audit_due;
    int64_t searching_until; /* cold threads have been using a part of the CPU that matters */
    hs_sampled_thread
        *stopped; /* the thread in hand, how it was found, and the weight of its sample */
    hs_processor_use use;
    double weight;
    uint64_t rounds, prompt_rounds, found_running;
    uint64_t skewed_samples, runnable_samples; /* two kinds that may be biased */
} hs_cpu_sampler;

/* Free it whatever the outcome. */
hs_error *hs_begin_cpu_sampling(hs_cpu_sampler *cpu, hs_sampler *sampler, int64_t period);
/* Each tracer calls these first and last. */
void hs_begin_cpu_tracer(hs_cpu_sampler *cpu);
void hs_end_cpu_tracer(hs_cpu_sampler *cpu);
/* Takes at most one sample on each processor. Call it as the tracer, straight after a sleep. */
hs_error *hs_sample_cpu(hs_cpu_sampler *cpu);
void hs_cpu_sampler_free(hs_cpu_sampler *cpu);

/* Its name is all that a sample could show, so its clock is enough. */
static inline bool hs_is_only_named(const hs_sampler *sampler, const hs_sampled_thread *thread)
{
    return !thread->has_been_java && !hs_is_mixed(sampler);
}

static inline hs_thread hs_named_model(const hs_sampled_thread *thread)
{
    return (hs_thread){.name = thread->os.name, .end = HS_END_NOT_JAVA};
}

#endif
