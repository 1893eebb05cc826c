/* Sampling every Java thread, whatever it does. One that sleeps is neither stopped nor read again.
 */
#ifndef HS_SAMPLE_WALL_SAMPLER_H
#define HS_SAMPLE_WALL_SAMPLER_H

#include "sample/sampler.h"
#include "sample/warm_threads.h"

/* Zero-initialise, and free the arena of `threads`. */
typedef struct {
    hs_sampler *sampler;
    hs_warm_threads threads;
    size_t next_cold;
} hs_wall_sampler;

hs_error *hs_begin_wall_sampling(hs_wall_sampler *wall, hs_sampler *sampler);
/* Counts one sample of each thread. Call it as the tracer. */
hs_error *hs_sample_wall_clock(hs_wall_sampler *wall);

#endif
