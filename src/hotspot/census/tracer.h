/* Follows references from roots, and counts each object once: by its class, and by the way that
 * first led to it. The JVM may run meanwhile. */
#ifndef HS_HOTSPOT_CENSUS_TRACER_H
#define HS_HOTSPOT_CENSUS_TRACER_H

#include "hotspot/census/path_tree.h"

typedef struct hs_tracer hs_tracer;

typedef struct {
    hs_path_tree paths;
    HS_LIST(hs_shape *) shapes;
    uint64_t bytes;
    uint64_t lost;     /* references that led to no object */
    bool is_disturbed; /* a collection ran meanwhile */
    bool is_cut;       /* it met a limit, or memory ran out */
} hs_trace;

/* NULL when memory runs out. `reader` must not start afresh while the tracer lives. If the heap
 * `moves`, the tracer drops the page cache whenever a collection begins or ends. */
hs_tracer *hs_new_tracer(hs_reader *reader, bool moves);
void hs_free_tracer(hs_tracer *tracer);
hs_trace *hs_trace_of(hs_tracer *tracer);

/* Keeps others from reaching the object. False if it is null, or has been claimed. */
bool hs_claim(hs_tracer *tracer, hs_address object);
/* Queues an object that has been claimed. `edge` may be NULL, after memory has run out. */
void hs_enqueue(hs_tracer *tracer, hs_address object, hs_path_edge *edge);
/* Traces all that is queued, but not through soft, weak and phantom references, nor into the frames
 * of stack chunks. */
void hs_drain(hs_tracer *tracer);
/* The same for what words of unknown type have led to, and so may be long dead. */
void hs_drain_doubtful(hs_tracer *tracer);
/* Goes on through the soft, weak and phantom references. False if there were none. */
bool hs_drain_weak(hs_tracer *tracer);
/* A stack chunk that has been reached, or 0. */
hs_address hs_take_chunk(hs_tracer *tracer);

/* For a class whose name many loaders define. Its objects then lead to its loader, and share their
 * nodes with those of its namesakes. Call it before the first is traced. */
void hs_mark_duplicate(hs_tracer *tracer, const hs_class *class);
/* The node under which a class loader has been counted, or NULL. */
hs_path_node *hs_node_of_loader(const hs_tracer *tracer, hs_address loader);

/* Notes a collection that has run since the last look. Draining does that by itself. */
void hs_watch_collections(hs_tracer *tracer);
/* For a word of unknown type. */
bool hs_is_plausible_object(hs_reader *reader, hs_address object);

#endif
