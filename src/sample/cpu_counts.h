/* The end of a recording on CPU: from samples to counts, and what is to be said of them. */
#ifndef HS_SAMPLE_CPU_COUNTS_H
#define HS_SAMPLE_CPU_COUNTS_H

#include "sample/cpu_sampler.h"

/* Fills the profile, with a count for each period of CPU time, and adds its notes. */
hs_error *hs_count_cpu_samples(hs_cpu_sampler *cpu);

#endif
