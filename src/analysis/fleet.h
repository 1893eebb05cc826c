/* Many JVMs at once: those that share a trouble are folded into one entry. */
#ifndef HS_ANALYSIS_FLEET_H
#define HS_ANALYSIS_FLEET_H

#include "analysis/findings.h"

typedef HS_LIST(const hs_jvm_analysis *) hs_jvm_set;

typedef struct {
    uint64_t order; /* for sorting */
    hs_jvm_set jvms;
    const hs_jvm_analysis *example; /* where it is worst */
    const hs_finding *finding;      /* of that JVM */
    const hs_jvm_analysis *last;    /* the whole JVM that was added last */
} hs_shared_trouble;

typedef struct {
    size_t jvm_count;
    bool has_one_jvm_per_host;             /* counting those that could not be read */
    HS_LIST(hs_shared_trouble *) troubles; /* the critical ones first; then the commoner */
    hs_jvm_set healthy, inconclusive;
} hs_fleet;

/* Whether the analysis is of more than one JVM, counting the places that could not be read. */
bool hs_is_fleet(const hs_analysis *analysis);
hs_fleet hs_fold_jvms(hs_arena *arena, const hs_analysis *analysis);

#endif
