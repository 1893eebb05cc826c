/* Findings about one JVM or several, from one dump of each or a series. */
#ifndef HS_ANALYSIS_FINDINGS_H
#define HS_ANALYSIS_FINDINGS_H

#include "analysis/wait_graph.h"
#include "base/buffer.h"
#include "model/selection.h"

typedef struct hs_jvm_analysis hs_jvm_analysis;

/* The flags of a detector. */
enum {
    HS_ALWAYS_LISTED = 1,   /* the text does not stop at a few findings of this kind */
    HS_OWN_FRAME_FIRST = 2, /* the frame that it names lies within the culprit's */
    HS_USES_CPU = 4,        /* it accounts for a JVM that is throttled */
};

/* A kind of finding, and how to look for it. analysis/detectors.h lists them. */
typedef struct {
    void (*detect)(hs_jvm_analysis *jvm);
    const char *kind; /* its fixed name in JSON, text and the API */
    uint8_t rank;     /* findings of a lower one are worse, and are shown first */
    unsigned flags;
    const char *phrase; /* ends "31 of 40 pods have ..." */
} hs_detector;

struct hs_finding {
    uint64_t order; /* for sorting */
    const hs_detector *detector;
    hs_thread_set threads;
    hs_thread_set chain;    /* each waits for a lock of the next */
    hs_thread_set culprits; /* the first is the one to look at */
    hs_thread_set victims;  /* all others that it holds up */
    const hs_frame *frame;
    HS_LIST(const hs_frame *) frames;
    hs_severity severity;
    bool is_proven;
    const char *cause; /* the name of a kind of resource, or of the detector */
    const hs_resource *resource;
    const char *key, *summary, *advice;
    uint64_t shared_key; /* the same in every replica that has this trouble */
    hs_sentences evidence;
};

/* All about one JVM. */
struct hs_jvm_analysis {
    hs_arena arena;
    HS_LIST(const hs_dump *) dumps;
    const hs_dump *dump;   /* the latest that is whole, if any is */
    hs_thread_set threads; /* its threads */
    bool is_ending;        /* it is only the partial last dump of another entry */
    size_t ending;         /* the index of such an entry for this JVM, or 0 */
    double stuck_after;    /* in seconds */
    double whole_series;   /* the time that the dumps span, unless `stuck_after` was given; or 0 */
    size_t distinct_dumps; /* the same one may have been given twice */
    const char *application; /* the class of main, if it is known */
    hs_wait_graph graph;
    hs_map explained;            /* for hs_mark: the threads that a finding accounts for */
    hs_map keys;                 /* of the findings so far */
    hs_thread_set keeps_alive;   /* the threads that are no daemons, once main has returned */
    const hs_detector *detector; /* the one that is running */
    hs_buffer sentence;          /* of the finding in hand */
    HS_LIST(hs_finding) findings;
    hs_sentences unseen;    /* what the input does not show; with any, there is no all-clear */
    const char *blind_spot; /* the one of those that says why deadlocks may be hidden, or NULL */
};

typedef struct {
    const char *host, *cause, *sentence;
} hs_unreached;

struct hs_analysis {
    hs_arena arena;
    HS_LIST(hs_jvm_analysis) jvms;
    HS_LIST(hs_unreached) unreached;
    const char *host_noun; /* or NULL */
};

void hs_mark(hs_jvm_analysis *jvm, hs_map *set, const hs_thread *thread);
static inline bool hs_is_marked(const hs_map *set, const hs_thread *thread)
{
    return hs_map_get(set, (uintptr_t)thread);
}

static inline const char *hs_severity_name(hs_severity severity)
{
    return severity == HS_SEVERITY_CRITICAL ? "critical" : "warning";
}

/* When a thread that must never block, an event loop or a carrier, has done so for too long. */
static inline double hs_soon(const hs_jvm_analysis *jvm)
{
    return jvm->stuck_after < HS_LONG_SECONDS ? jvm->stuck_after : HS_LONG_SECONDS;
}
/* Notes that a finding of another kind tells of the trouble which has this thread at its root. */
void hs_account_for(hs_jvm_analysis *jvm, const hs_thread *thread, hs_finding *finding);

#endif
