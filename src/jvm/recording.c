/* Sampling an open JVM. */
#include "jvm/jvm.h"
#include "sample/record.h"
#include "snapshot/live_snapshot.h"

#include <stdlib.h>

#define RATE_LIMIT 1000

static hs_error *record(hs_jvm *jvm, const hs_record_options *options, hs_profile *profile)
{
    HS_AUTO_SNAPSHOT hs_snapshot snapshot = {.limit = jvm->pause_limit};
    hs_error *error = hs_open_live_snapshot(&jvm->peer.process, &snapshot);
    if (!error)
        return hs_record(&jvm->peer.process, &snapshot, options, profile);
    return snapshot.vm ? hs_explain_unreadable(jvm, error) : error;
}

hs_error *hs_jvm_record(hs_jvm *jvm, const hs_record_options *options, hs_profile **profile)
{
    *profile = NULL;
    HS_TRY(hs_require_process(jvm, "sampled"));
    if (!(options->duration > 0 && options->rate > 0 && options->rate <= RATE_LIMIT))
        return hs_fail(HS_ERROR_ARGUMENT, NULL,
                       "a recording needs a duration, and a rate of at most %d", RATE_LIMIT);
    if (!(*profile = calloc(1, sizeof **profile)))
        return hs_out_of_memory();
    hs_error *error = record(jvm, options, *profile);
    if (error) {
        hs_profile_free(*profile);
        *profile = NULL;
    }
    return error;
}
