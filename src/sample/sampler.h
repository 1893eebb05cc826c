/* Taking the stacks of a running JVM over and over. Only the threads that are sampled stop. */
#ifndef HS_SAMPLE_SAMPLER_H
#define HS_SAMPLE_SAMPLER_H

#include "access/live/freeze.h"
#include "model/profile.h"
#include "query/reading.h"

typedef struct {
    hs_os_thread os;
    hs_address address; /* of its JavaThread, or 0 */
    uint32_t state;     /* the VM's, as of this sample */
    /* A thread that has not run since its last sample stands where it stood. */
    int64_t resting_time;
    hs_call *resting_place; /* NULL if the view leaves it out there */
} hs_subject;

/* Zero-initialise, and set the first four. The reading is open. */
typedef struct {
    const hs_process *process;
    const hs_record_options *options;
    hs_profile *profile;
    hs_reading *reading;
    hs_freeze freeze;
    hs_arena arena; /* of the roster */
    HS_LIST(hs_subject) subjects;
    hs_transfer *states;  /* where each subject's is */
    size_t java_count;    /* those with an address, which come first */
    hs_address list_seen; /* the JVM's list of threads, which moves as they come and go */
    int64_t listed_at, listing_took;
    uint64_t dropped;
    uint64_t coarse; /* samples in code that has records only at safepoints */
} hs_sampler;

/* Lists the threads afresh if they have changed, and reads the state of each. */
hs_error *hs_update_roster(hs_sampler *sampler);
/* One sample of each thread that the options ask for. Call it as the tracer. */
hs_error *hs_take_samples(hs_sampler *sampler);

#endif
