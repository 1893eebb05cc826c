/* The query that traces the heap from its roots. A process is stopped only for its stacks. */
#ifndef HS_QUERY_KEEPERS_QUERY_H
#define HS_QUERY_KEEPERS_QUERY_H

#include "hotspot/census/roots.h"
#include "model/report.h"
#include "snapshot/query.h"

/* Zero-initialise. It must not be moved. */
typedef struct {
    hs_query base;
    hs_report *report; /* gets the keepers, and the counts of all that is reached */
    bool is_disturbed; /* a collection ran meanwhile, so a reference may have led astray */
    bool met_full_collection;

    hs_arena results;
    hs_stack_roots roots;
    bool moves, has_all_roots;
} hs_keepers_query;

/* `report` is empty. Free the query whatever the outcome. */
void hs_keepers_query_init(hs_keepers_query *query, hs_report *report);
void hs_keepers_query_free(hs_keepers_query *query);

#endif
