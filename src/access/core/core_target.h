/* A core file as a target. */
#ifndef HS_ACCESS_CORE_CORE_TARGET_H
#define HS_ACCESS_CORE_CORE_TARGET_H

#include "access/target.h"

#include <time.h>

typedef struct {
    int64_t pid; /* -1 if the core does not say */
    time_t time;
    bool is_truncated;
} hs_core_facts;

/* Close the target whatever the outcome. */
hs_error *hs_core_open(const char *path, const hs_core_options *options, hs_target **target,
                       hs_core_facts *facts);
/* Replaces the error of a failed reading with its cause, if the core lacks what was needed. */
hs_error *hs_core_explain(hs_target *target, hs_error *error);

#endif
