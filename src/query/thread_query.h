/* The query that gives a thread dump. */
#ifndef HS_QUERY_THREAD_QUERY_H
#define HS_QUERY_THREAD_QUERY_H

#include "hotspot/threads/synchronizers.h"
#include "hotspot/values/object_values.h"
#include "native/library.h"
#include "query/second_look.h"
#include "query/virtual_query.h"
#include "snapshot/query.h"

typedef struct {
    hs_query base;
    unsigned flags;    /* HS_DUMP_... */
    hs_dump *dump;     /* the result, for the caller to take once the query has run */
    hs_dump *early;    /* its arena has the threads that were read before the pause */
    hs_dump *routines; /* its arena has those of `native`, which outlast each attempt */
    hs_native native;
    bool is_prepared;
    hs_virtual_query virtuals;
    hs_lock_search locks;
    hs_first_look first_look;
    hs_value_reader locals;
    bool has_left_out_values; /* of the virtual threads that were scanned */
} hs_thread_query;

/* `query` is zero. Free it whatever the outcome. */
hs_error *hs_thread_query_init(hs_thread_query *query, hs_source source, unsigned flags);
void hs_thread_query_free(hs_thread_query *query);
#define HS_AUTO_THREAD_QUERY __attribute__((cleanup(hs_thread_query_free)))

#endif
