/* The query for a JVM's vital signs, flags and properties. */
#ifndef HS_QUERY_VITALS_QUERY_H
#define HS_QUERY_VITALS_QUERY_H

#include "model/report.h"
#include "snapshot/query.h"

typedef struct {
    hs_query base;
    hs_report *report;
    bool is_unmasked;
} hs_vitals_query;

/* It fills `report`, which is empty. */
hs_vitals_query hs_new_vitals_query(hs_report *report, bool is_unmasked);

#endif
