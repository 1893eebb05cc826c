/* The query that adds to a dump what its threads wait on, as far as the heap tells. */
#ifndef HS_WAITS_HEAP_WAITS_QUERY_H
#define HS_WAITS_HEAP_WAITS_QUERY_H

#include "hotspot/threads/containers.h"
#include "snapshot/query.h"

typedef enum {
    HS_READ_WAITS,
    /* A while after that: which virtual threads have not moved, and which workers have finished a
     * task. */
    HS_READ_PROGRESS,
    HS_READ_LOOPS,    /* only the frames, for the threads that were caught amid an attempt */
    HS_READ_PATTERNS, /* of threads that run, so this one needs a pause */
} hs_waits_task;

/* It may be run several times, and must not move. */
typedef struct {
    hs_query base;
    hs_dump *dump;
    bool wants_values;
    bool is_probe; /* one look will do, even if a collection crosses it */
    hs_waits_task task;
    hs_arena results, arena;
    hs_map fingerprints; /* by id, as of `read_at` */
    int64_t read_at;
} hs_waits_query;

/* `query` is zero. */
void hs_waits_query_init(hs_waits_query *query, hs_dump *dump, bool wants_values);
/* Gives the query, ready to run. */
hs_query *hs_waits_query_for(hs_waits_query *query, hs_waits_task task);
void hs_waits_query_free(hs_waits_query *query);
#define HS_AUTO_WAITS_QUERY __attribute__((cleanup(hs_waits_query_free)))

#endif
