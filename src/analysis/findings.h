/* Findings about one JVM or several, from one dump of each or a series. */
#ifndef HS_ANALYSIS_FINDINGS_H
#define HS_ANALYSIS_FINDINGS_H

#include "base/buffer.h"
#include "base/map.h"
#include "model/selection.h"

typedef struct hs_jvm_analysis hs_jvm_analysis;

/* The flags of a detector. */
enum {
    HS_ALWAYS_LISTED = 1, /* the text does not stop at a few findings of this kind */
};

/* A kind of finding, and how to look for it. analysis/detectors.h lists them. */
typedef struct {
    void (*detect)(hs_jvm_analysis *jvm);
    const char *kind; /* its fixed name in JSON, text and the API */
    uint8_t rank;     /* findings of a lower one are worse, and are shown first */
    unsigned flags;
} hs_detector;

struct hs_finding {
    uint64_t order; /* for sorting */
    const hs_detector *detector;
    hs_thread_set threads;
    hs_thread_set chain;      /* each waits for a lock of the next */
    const hs_thread *culprit; /* the one to look at */
    const hs_frame *frame;
    const char *summary;
};

/* What is known of the holder of a lock that threads wait for. */
typedef enum {
    HS_HOLDER_KNOWN,
    HS_HOLDER_ENDED,
    HS_HOLDER_MISSING,        /* the dump lists each thread's locks, and none has this one */
    HS_HOLDER_BLOCKS_READERS, /* it is not named, but readers queue for this read-write lock */
    HS_HOLDER_UNKNOWN,
} hs_holder_status;

/* The threads that wait for one lock, other than those of a deadlock. */
typedef struct {
    hs_thread_set waiters;
    hs_holder_status holder;
    bool is_read_write;
} hs_lock_queue;

/* All about one JVM. */
struct hs_jvm_analysis {
    hs_arena arena;
    HS_LIST(const hs_dump *) dumps;
    const hs_dump *dump;   /* the latest that is whole, if any is */
    hs_thread_set threads; /* its threads */
    /* Three sets of threads, for hs_mark. */
    hs_map explained; /* a finding accounts for them */
    hs_map holders;   /* another waits for a lock of theirs */
    hs_map deadlocked;
    HS_LIST(hs_lock_queue) lock_queues; /* the longest first */
    const hs_detector *detector;        /* the one that is running */
    hs_buffer sentence;                 /* of the finding in hand */
    HS_LIST(hs_finding) findings;
    hs_sentences unseen;    /* what the input does not show; with any, there is no all-clear */
    const char *blind_spot; /* the one of those that says why deadlocks may be hidden, or NULL */
};

struct hs_analysis {
    hs_arena arena;
    HS_LIST(hs_jvm_analysis) jvms;
};

void hs_mark(hs_jvm_analysis *jvm, hs_map *set, const hs_thread *thread);
static inline bool hs_is_marked(const hs_map *set, const hs_thread *thread)
{
    return hs_map_get(set, (uintptr_t)thread);
}

#endif
