/* Who waits for whom, over locks and all other things. A thread waits at an obstacle, which its
 * holders can clear. Following those leads to a root, or round in a cycle; all that leads to one
 * cause is a trouble, though it may be one that passes in a moment. */
#ifndef HS_ANALYSIS_WAIT_GRAPH_H
#define HS_ANALYSIS_WAIT_GRAPH_H

#include "base/map.h"
#include "model/dump.h"

typedef struct hs_node hs_node;
typedef HS_LIST(hs_node *) hs_nodes;

/* What is known of the holder of a lock that threads wait for. */
typedef enum {
    HS_HOLDER_KNOWN,
    HS_HOLDER_ENDED,
    HS_HOLDER_MISSING,        /* the dump lists each thread's locks, and none has this one */
    HS_HOLDER_BLOCKS_READERS, /* it is not named, but readers queue for this read-write lock */
    HS_HOLDER_UNKNOWN,
} hs_holder_status;

typedef struct {
    bool is_lock;
    bool is_carriers;      /* virtual threads that are ready wait for one */
    hs_resource_kind kind; /* of anything else; and of a lock that readers hold */
    const hs_resource *resource;
    hs_nodes waiters, holders; /* any one holder can clear it */
    bool is_guess;             /* that they can, or that they are all */
    hs_holder_status status;   /* of a lock */
    hs_node *next;             /* the holder that stands for them all, or NULL */
} hs_obstacle;

/* The workers of one executor. */
typedef struct {
    hs_nodes workers;
    const hs_resource *resource; /* NULL if they are known only by their names */
    bool has_free_worker;
    double finished_tasks, finished_cpu_ms; /* of the workers that do not spin */
    const char *queue_fact; /* the evidence on its queue, once that has been put into words */
} hs_worker_pool;

typedef struct {
    hs_nodes roots; /* the threads at the cause, or in the cycle */
    hs_nodes victims;
    bool is_cycle;
    bool is_due; /* for a finding; graph/stuck.c decides */
    bool is_proven;
    bool is_reported;
    const hs_worker_pool *stalled_pool;
} hs_trouble;

struct hs_node {
    const hs_thread *thread;
    hs_resource_kind kind; /* of what it waits on, if that is no lock */
    bool is_idle, is_in_cycle;
    bool is_polling; /* it keeps waking, only to wait again; `waited` is then of its task */
    bool is_passed;  /* during the series, other threads have got past the same place */
    bool is_suspect; /* its wait is not one that is meant to last */
    bool may_be_long_poll;
    double waited; /* in seconds; 0 if it has moved, and HS_UNKNOWN if one dump is all we have */
    double task_seconds;        /* for at least so long, a worker has finished no task */
    const hs_resource *failure; /* what a poller keeps failing with; that is overdue at once */
    hs_obstacle *obstacle;
    hs_worker_pool *pool;
    hs_trouble *trouble; /* NULL for an idle thread that holds nobody up */
    size_t visit;
};

typedef struct {
    hs_nodes nodes;
    hs_map by_thread;
    HS_LIST(hs_obstacle *) obstacles;
    HS_LIST(hs_worker_pool *) pools;
    HS_LIST(hs_trouble *) troubles;
} hs_wait_graph;

#define HS_DEFAULT_STUCK_AFTER 10 /* seconds */
/* A thread that has not run for so long stands still. */
#define HS_STILL_SECONDS 0.2
/* Between dumps whose times do not tell. It is assumed, so it is never shown. */
#define HS_LEAST_INTERVAL 0.25
/* For waits that healthy programs have all the time, but never for so long. */
#define HS_LONG_SECONDS 1.0
/* So many threads behind one obstacle are a crowd. */
#define HS_MANY_WAITERS 3
/* So many like exceptions in a row are no chance. */
#define HS_LEAST_FAILURES 3
/* The share of the time from which a collector is a burden. */
#define HS_BUSY_COLLECTOR 0.3
/* How far a chain of waits is shown. */
#define HS_CHAIN_LIMIT 32

static inline bool hs_is_worth_telling(double waited)
{
    return waited >= HS_STILL_SECONDS && waited != HS_LEAST_INTERVAL;
}

static inline hs_node *hs_node_of(const hs_wait_graph *graph, const hs_thread *thread)
{
    return hs_map_get(&graph->by_thread, (uintptr_t)thread);
}

/* The thread that it waits for, or NULL. */
static inline hs_node *hs_next_node(const hs_node *node)
{
    return node->obstacle ? node->obstacle->next : NULL;
}

static inline bool hs_waits_for_lock(const hs_node *node)
{
    return node->obstacle && node->obstacle->is_lock;
}

static inline bool hs_has_moved(const hs_node *node)
{
    return node->waited >= 0 && node->waited < HS_STILL_SECONDS && !node->failure;
}

/* Whether it is a worker of a pool that has tasks queued, and nobody free to run them. */
static inline bool hs_holds_up_queue(const hs_node *node)
{
    const hs_worker_pool *pool = node->pool;
    return pool && !pool->has_free_worker && pool->resource && pool->resource->queued > 0;
}

/* The roots of a trouble, and then its victims; NULL once `index` is past the last. */
static inline hs_node *hs_member(const hs_trouble *trouble, size_t index)
{
    if (index < trouble->roots.count)
        return trouble->roots.items[index];
    index -= trouble->roots.count;
    return index < trouble->victims.count ? trouble->victims.items[index] : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is a declarator
#define HS_EACH_MEMBER(node, trouble)                                                              \
    for (size_t node##_index = 0;                                                                  \
         node##_index < (trouble)->roots.count + (trouble)->victims.count; node##_index++)         \
        for (hs_node *node = hs_member(trouble, node##_index); node; node = NULL)
// NOLINTEND(bugprone-macro-parentheses)

#endif
