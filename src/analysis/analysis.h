/* Findings about one JVM or several, from one dump of each or a series. */
#ifndef HS_ANALYSIS_ANALYSIS_H
#define HS_ANALYSIS_ANALYSIS_H

#include "base/buffer.h"
#include "base/map.h"
#include "model/selection.h"

/* Worst first. */
typedef enum {
    HS_FINDING_CRASH,
    HS_FINDING_DEADLOCK,
    HS_FINDING_CLASS_INITIALIZATION,
    HS_FINDING_ORPHANED_LOCK,
    HS_FINDING_SAFEPOINT,
    HS_FINDING_CONTENTION,
    HS_FINDING_READ_WRITE_LOCK,
    HS_FINDING_STALLED_POOL,
    HS_FINDING_PINNED,
    HS_FINDING_CPU,
    HS_FINDING_RUNAWAY,
    HS_FINDING_NO_PROGRESS,
} hs_finding_type;

struct hs_finding {
    uint64_t rank; /* for sorting */
    hs_finding_type type;
    hs_thread_set threads;
    hs_thread_set chain; /* each waits for a lock of the next; the last is the one to look at */
    const hs_frame *frame;
    const char *summary;
};

/* All about one JVM. */
typedef struct {
    hs_arena arena;
    HS_LIST(const hs_dump *) dumps;
    const hs_dump *dump;   /* the latest that is whole, if any is */
    hs_thread_set threads; /* its threads */
    hs_map explained;      /* by address: the threads that a finding accounts for */
    hs_map holders;        /* the same for those that another waits for */
    hs_buffer sentence;    /* of the finding in hand */
    HS_LIST(hs_finding) findings;
    hs_sentences unseen;    /* what the input does not show; with any, there is no all-clear */
    const char *blind_spot; /* the one of those that says why deadlocks may be hidden, or NULL */
} hs_case;

struct hs_analysis {
    hs_arena arena;
    HS_LIST(hs_case) cases;
};

/* Makes a case of each JVM's dumps, in order of time. */
void hs_sort_into_cases(hs_analysis *analysis, const hs_dump *const *dumps, size_t count);
/* Fills in `unseen` and `blind_spot`. */
void hs_find_unseen(hs_case *jvm);

/* The threads that no finding accounts for. */
typedef struct {
    hs_groups active;  /* by stack */
    hs_groups idle;    /* by name */
    size_t idle_count; /* with those that have no frames, which are in no group */
} hs_remainder;

hs_remainder hs_find_remainder(hs_arena *arena, const hs_case *jvm, const hs_view *view);

/* ---- For the detectors ---- */

#define HS_MANY_WAITERS 3

void hs_find_vm_trouble(hs_case *jvm);
void hs_find_lock_trouble(hs_case *jvm);
void hs_find_initialization_trouble(hs_case *jvm);
void hs_find_stalled_pools(hs_case *jvm);
void hs_find_pinned_threads(hs_case *jvm);
void hs_find_runaway_counts(hs_case *jvm);
void hs_find_busy_threads(hs_case *jvm);
void hs_find_standstills(hs_case *jvm);

#define hs_say(jvm, ...) hs_buffer_format(&(jvm)->sentence, __VA_ARGS__)
/* "NAME", quoted. */
void hs_say_thread(hs_case *jvm, const hs_thread *thread);
/* One or two by name, and more by their count. */
void hs_say_threads(hs_case *jvm, const hs_thread_set *threads);
/* " in Class.method", if it has a frame. */
void hs_say_place(hs_case *jvm, const hs_thread *thread);
/* "is sleeping in Class.method" */
void hs_say_doing(hs_case *jvm, const hs_thread *thread);
/* Takes the sentence said so far as its summary. Without a chain, its first thread is the one to
 * look at. */
void hs_add_finding(hs_case *jvm, hs_finding finding);

void hs_mark(hs_case *jvm, hs_map *set, const hs_thread *thread);
static inline bool hs_is_marked(const hs_map *set, const hs_thread *thread)
{
    return hs_map_get(set, (uintptr_t)thread);
}

#endif
