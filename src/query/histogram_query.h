/* The query that counts objects by parsing the heap. It never stops the JVM. */
#ifndef HS_QUERY_HISTOGRAM_QUERY_H
#define HS_QUERY_HISTOGRAM_QUERY_H

#include "model/report.h"
#include "snapshot/query.h"

/* So much of the page cache is kept while all classes are read. */
#define HS_CENSUS_CACHE_PAGES 4096

typedef struct {
    hs_query base;
    hs_report *report;
    bool is_parsed; /* false if this collector's heap has to be traced instead */
} hs_histogram_query;

/* It fills `report`, which is empty, and uses `results` meanwhile. */
hs_histogram_query hs_new_histogram_query(hs_report *report, hs_arena *results);
/* Adds a copy of `count` to the report's classes and totals. */
void hs_add_class_count(hs_report *report, hs_class_count count);
/* Whether the JVM's threads cannot run, although we have not stopped them. */
bool hs_is_at_rest(const hs_snapshot *snapshot);

#endif
