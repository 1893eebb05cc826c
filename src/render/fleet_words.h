/* What every form of a report says about many JVMs. */
#ifndef HS_RENDER_FLEET_WORDS_H
#define HS_RENDER_FLEET_WORDS_H

#include "analysis/fleet.h"
#include "render/writer.h"

typedef struct {
    hs_writer *writer;
    const hs_analysis *analysis;
    hs_fleet fleet;
    bool counts_hosts; /* each has one JVM, so the report speaks of them in its place */
} hs_fleet_report;

hs_fleet_report hs_begin_fleet_report(const hs_analysis *analysis, hs_writer *writer);
/* "31 of 40 pods wait for 10.0.4.7:5432; 8 are healthy; shop-7d9 alone has a deadlock." */
const char *hs_fleet_summary(const hs_fleet_report *report);
/* "31 pods wait for 10.0.4.7:5432" */
const char *hs_trouble_sentence(const hs_fleet_report *report, const hs_shared_trouble *trouble);
/* Its host, or else its origin. */
const char *hs_name_in_fleet(const hs_fleet_report *report, const hs_jvm_analysis *jvm);

#endif
