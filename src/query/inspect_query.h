/* The query for the value at the end of a path. */
#ifndef HS_QUERY_INSPECT_QUERY_H
#define HS_QUERY_INSPECT_QUERY_H

#include "hotspot/values/class_search.h"
#include "model/report.h"
#include "snapshot/query.h"

typedef struct {
    hs_query base;
    hs_report *report;
    const char *path;
    unsigned depth;
    /* What is found ahead of the pause. */
    bool is_prepared;
    hs_arena arena;
    hs_class_match start; /* no class if the path starts with an address */
    hs_address address;
    bool is_within_object;
    hs_error *refusal; /* of the path's start */
    hs_error *error;   /* of the last reading */
} hs_inspect_query;

/* It fills `report`, which is empty. Free it whatever the outcome. */
hs_inspect_query hs_new_inspect_query(hs_report *report, const char *path, unsigned depth);
void hs_inspect_query_free(hs_inspect_query *query);

#endif
