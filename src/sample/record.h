/* A recording: samples at a steady rate, until the time is up or the caller has had enough. */
#ifndef HS_SAMPLE_RECORD_H
#define HS_SAMPLE_RECORD_H

#include "model/profile.h"
#include "proc/process.h"
#include "snapshot/snapshot.h"

/* `snapshot` is open on `process`, and `profile` is empty. */
hs_error *hs_record(hs_process *process, hs_snapshot *snapshot, const hs_record_options *options,
                    hs_profile *profile);

#endif
