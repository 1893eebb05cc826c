/* The model that every source fills: the threads of one JVM at one time. */
#ifndef HS_MODEL_DUMP_H
#define HS_MODEL_DUMP_H

#include "model/thread.h"

/* Each thread waits for the next, and the last for the one at `cycle_start`. */
typedef struct {
    hs_thread_set threads;
    size_t cycle_start;
} hs_deadlock;

static inline hs_thread_set hs_cycle_of(const hs_deadlock *deadlock)
{
    size_t count = deadlock->threads.count - deadlock->cycle_start;
    return (hs_thread_set){deadlock->threads.items + deadlock->cycle_start, count, count};
}

typedef enum {
    HS_SOURCE_ATTACH,
    HS_SOURCE_PROCESS,
    HS_SOURCE_CORE,
    HS_SOURCE_REMOTE,
    HS_SOURCE_FILE,
    HS_SOURCE_COUNT
} hs_source;

typedef enum {
    HS_VIRTUAL_UNKNOWN,
    HS_VIRTUAL_LISTED, /* all that there are, which may be none */
    HS_VIRTUAL_LEFT_OUT,
    HS_VIRTUAL_COVERAGE_COUNT
} hs_virtual_coverage;

struct hs_dump {
    hs_arena arena;
    hs_dump *borrowed_from; /* another dump, some of whose threads it lists; freed with it */
    hs_source source;
    int64_t pid;
    const char *time;      /* by the JVM's clock, in its time zone */
    int64_t instant;       /* milliseconds since the epoch */
    const char *origin;    /* "web-1: pid 42" */
    const char *read_from; /* the file, if it had an origin of its own stored */
    const char *host;      /* or "POD/CONTAINER" */
    const char *vm_name, *vm_version, *vm_mode;
    const char *jdk;         /* the second line of a newer JVM's title */
    bool is_untested;        /* it was read from outside, and no test has run on such a JVM */
    int release;             /* decides the dialect of jstack's text */
    int64_t pause;           /* in nanoseconds: the longest that any thread was held */
    int64_t collection_wait; /* likewise: for how long the reading waited for collections */
    int pause_count;
    bool was_read_from_copy; /* its stacks were walked after the release */
    bool knows_waits;        /* its threads' waits and owners were read, not inferred from frames */
    bool has_lock_data;
    bool was_checked_by_jvm; /* the JVM looked for deadlocks itself */
    bool has_gaps;           /* something other than a stack is missing */
    hs_virtual_coverage virtual_threads;
    const char *shortfall; /* a gap from outside that asking the JVM would not leave */
    hs_threads threads;
    HS_LIST(hs_deadlock) deadlocks;
    struct {
        const hs_thread *thread; /* NULL unless one crashed */
        const char *signal;      /* NULL if the JVM gave up by itself */
        const char *reason;      /* in a crash log's words */
        bool has_address;        /* that of a null pointer is 0 */
        uint64_t address;        /* which could not be read or written */
        bool is_out_of_memory;
        hs_frames frames; /* from the fault to the first Java frame */
    } crash;
    hs_resources vital_signs;
    bool may_have_full_memory; /* by those; only a search of the heap can tell */
    double stuck_after;        /* the seconds by which a watch has judged it; else not positive */
    hs_sentences notes;
    hs_sentences gaps;      /* those of the notes that say what is missing */
    hs_sentences omissions; /* what a saved dump does not show, although it is whole */
};

/* NULL when memory runs out. */
hs_dump *hs_dump_create(hs_source source);
/* Takes `*other`, some of whose threads the dump lists, to be freed with it. */
void hs_dump_borrow(hs_dump *dump, hs_dump **other);
void hs_insert_threads(hs_dump *dump, size_t position, const hs_threads *threads);
/* Empties a dump for another attempt, but leaves what is in its arena. */
void hs_dump_clear(hs_dump *dump);
/* 8, 11, 17 and so on, from the VM's version. Anything older counts as 8. */
int hs_release_of(const char *version);
void hs_dump_add_note(hs_dump *dump, const char *format, ...) HS_PRINTF(2);
/* A note that also makes the dump incomplete. */
void hs_dump_add_gap(hs_dump *dump, const char *format, ...) HS_PRINTF(2);
void hs_dump_add_omission(hs_dump *dump, const char *format, ...) HS_PRINTF(2);
/* Moves the last note to the front, for one that the others follow from. */
void hs_dump_put_last_note_first(hs_dump *dump);
/* Notes that it is of a process of this machine. */
void hs_dump_set_local_origin(hs_dump *dump, int64_t pid);

/* The first of that kind, or NULL. */
const hs_resource *hs_vital_sign(const hs_dump *dump, hs_resource_kind kind);
/* The first of that name, or NULL. */
const hs_thread *hs_thread_named(const hs_dump *dump, const char *name);
/* Every HotSpot JVM has this thread, from its start to its end. */
#define HS_REFERENCE_HANDLER "Reference Handler"
/* Of two threads that hardly ever wake. Whenever we reset the kernel's record of how long some
 * thread has slept, we reset theirs too, so that a later analysis knows how far back it can see.
 * The name may be cut, as the kernel does. */
bool hs_is_stop_witness(const char *name);
/* Hands over a dump that is held in an HS_AUTO_DUMP variable. */
static inline hs_dump *hs_dump_take(hs_dump **dump)
{
    hs_dump *taken = *dump;
    *dump = NULL;
    return taken;
}

static inline void hs_dump_release(hs_dump **dump)
{
    hs_dump_free(*dump);
}
#define HS_AUTO_DUMP __attribute__((cleanup(hs_dump_release)))

#endif
