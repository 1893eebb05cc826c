/* A thread, its frames and its locks. A string that is not known is NULL, a number HS_UNKNOWN, and
 * an address 0. */
#ifndef HS_MODEL_THREAD_H
#define HS_MODEL_THREAD_H

#include "model/resource.h"

#include <string.h>

/* What the frames of one method, or one native address, share. */
typedef struct {
    const char *class_name, *name, *file;
    const char *module, *module_version;
    bool is_native_method;
    /* Native code has a routine for each address. */
    const char *library;
    uint64_t address, offset; /* the latter from the function if it has a name, else the library */
    uint64_t known_misses;    /* of the rules that analysis/roles.c has tried on it */
} hs_routine;

struct hs_object {
    uint64_t address;
    const char *class_name;
    const char *mirror_of; /* for a java.lang.Class, the class that it stands for */
};

typedef enum {
    HS_LOCK_HELD,
    HS_LOCK_ENTERING,
    HS_LOCK_WAITING_ON,
    HS_LOCK_RELOCKING,
    HS_LOCK_PARKED_FOR,
    HS_LOCK_ELIMINATED, /* with no address, the object was never allocated */
    HS_LOCK_CLASS_INITIALIZATION,
    HS_LOCK_ROLE_COUNT
} hs_lock_role;

typedef struct {
    hs_lock_role role;
    hs_object object;
} hs_lock;

typedef enum {
    HS_FRAME_JAVA, /* the source does not say how it runs */
    HS_FRAME_INTERPRETED,
    HS_FRAME_COMPILED,
    HS_FRAME_NATIVE,
    HS_FRAME_KIND_COUNT
} hs_frame_kind;

typedef struct {
    const hs_lock *locks;
    const hs_value *locals; /* the first */
} hs_frame_values;

struct hs_frame {
    const hs_routine *routine;
    /* A log has millions of frames, and few dumps have locals, so those get no word of their own.
     */
    union {
        const hs_lock *only_locks;
        hs_frame_values *values; /* if it `has_locals` */
    };
    uint64_t sp;
    int32_t line;
    uint16_t lock_count;
    uint8_t kind; /* an hs_frame_kind */
    bool is_inlined : 1, is_approximate : 1;
    bool has_locals : 1; /* they were read, though there may be none */
};

static inline const hs_lock *hs_locks_of(const hs_frame *frame)
{
    return frame->has_locals ? frame->values->locks : frame->only_locks;
}

static inline void hs_set_locks(hs_frame *frame, const hs_lock *locks, size_t count)
{
    *(frame->has_locals ? &frame->values->locks : &frame->only_locks) = locks;
    frame->lock_count = locks ? (uint16_t)count : 0;
}

static inline void hs_set_locals(hs_arena *arena, hs_frame *frame, const hs_value *locals)
{
    hs_frame_values *values =
        hs_arena_copy(arena, &(hs_frame_values){hs_locks_of(frame), locals}, 1, sizeof *values);
    if (values) {
        frame->values = values;
        frame->has_locals = true;
    }
}

/* Why a stack ends. */
typedef enum {
    HS_END_ROOT,
    HS_END_DEPTH_LIMIT,
    HS_END_NOT_JAVA,
    HS_END_NO_REGISTERS,
    HS_END_IN_TRANSITION,
    HS_END_DEOPTIMIZING,
    HS_END_BAD_FRAME,
    HS_END_UNREADABLE,
    HS_END_MOVED,
    HS_END_OUT_OF_TIME,
    HS_END_NOT_SAVED,
    HS_END_COUNT
} hs_stack_end;

/* The one lock that a thread cannot go on without. */
typedef struct {
    enum { HS_WAIT_NONE, HS_WAIT_MONITOR, HS_WAIT_SYNCHRONIZER, HS_WAIT_KIND_COUNT } kind;
    hs_object object;
    uint64_t monitor;
    bool in_jni;
    const hs_thread *owner;
    int64_t owner_number;    /* the id of its owner, who may have ended; or 0 */
    const char *ended_owner; /* its name, if it has */
    uint64_t unknown_owner;  /* what the monitor says, when that is no thread */
} hs_wait;

/* Why a virtual thread cannot leave its carrier. */
typedef enum {
    HS_PIN_NONE,
    HS_PIN_MONITOR,
    HS_PIN_NATIVE,
    HS_PIN_INITIALIZER,
    HS_PIN_CRITICAL_SECTION,
    HS_PIN_REASON_COUNT
} hs_pin_reason;

_Static_assert(
    HS_END_ROOT == 0 && HS_WAIT_NONE == 0 && HS_PIN_NONE == 0 && HS_FRAME_JAVA == 0,
    "these are what a zeroed thread or frame has, and what a member that JSON lacks is read as");

/* What a thread that wants a processor all the time does with it. */
typedef enum {
    HS_USE_UNKNOWN,
    HS_USE_WORKING,   /* it finishes tasks, or waits, reads or writes in between */
    HS_USE_COMPUTING, /* none of that, in many methods */
    HS_USE_LOOPING,   /* none of that, in a few */
    HS_USE_REPEATING, /* and it comes back to the same instruction with the same registers */
    HS_USE_COUNT
} hs_cpu_use;

typedef HS_LIST(hs_frame) hs_frames;
typedef HS_LIST(hs_thread *) hs_threads;
typedef HS_LIST(const hs_thread *) hs_thread_set;

struct hs_thread {
    int64_t number, nid, host_nid;
    const char *name;
    bool is_java, is_virtual, is_daemon;
    int priority;
    bool has_os_priority;
    int os_priority;
    double cpu_ms, elapsed_seconds;
    double cpu_percent; /* of one processor, just before the dump */
    bool wants_cpu;     /* it ran, or was ready to, for most of that time */
    hs_cpu_use cpu_use;
    double still_seconds; /* for at least so long it has not run; 0 if it has just moved */
    int64_t wakes;        /* how often it has been given a processor */
    double wake_period;   /* the seconds from one such time to the next, just now */
    /* The loops that the application's frames stand in. With none, it is not there to serve for
     * ever; a wait for a condition has one of its own. */
    int loop_depth;
    bool has_service_loop; /* one of them is not a library's, and neither counts nor iterates */
    bool is_retrying; /* it stands in such a loop at a place to which only an exception leads */
    const hs_resource *waits_on, *works_for; /* the latter is an executor */
    const hs_resource *may_wait_on; /* a peer or a file lock that seems to lie behind its wait */
    const hs_resource *serves, *fails_with;
    int64_t completed_tasks;
    int64_t accepts_on;                       /* the port of a server socket that it has in hand */
    int64_t allocated_bytes, defined_classes; /* with jstack -e */
    uint64_t tid, last_java_page;
    uint64_t object;                  /* its java.lang.Thread, where it was read from memory */
    const char *status;               /* the words that end the header: "runnable" */
    const char *state, *state_detail; /* "WAITING" and "parking" */
    const char *compile_task;         /* "" for an idle compiler thread */
    hs_thread *mounted;               /* the virtual thread that it carries */
    const hs_thread *carrier;         /* of a virtual thread that is mounted */
    struct {
        hs_pin_reason reason;
        size_t frame; /* the one that pins it */
    } pin;
    bool holds_up_safepoint;
    hs_frames frames;
    hs_stack_end end;
    hs_wait wait;
    bool has_synchronizers; /* they were looked for */
    HS_LIST(hs_object) synchronizers;
};

/* NULL when memory runs out. */
hs_thread *hs_new_thread(hs_arena *arena);
hs_thread hs_blank_thread(void);
/* The same for a thread in all dumps of its JVM. */
uint64_t hs_thread_identity(const hs_thread *thread);
/* Gives the thread a copy of `frames`, with no room to spare. */
void hs_set_frames(hs_arena *arena, hs_thread *thread, const hs_frames *frames);
/* The thread's own reason, unless only the virtual thread that it carries breaks off. */
hs_stack_end hs_thread_worst_end(const hs_thread *thread);
/* The innermost frame that is not native, or NULL. */
const hs_frame *hs_top_java_frame(const hs_thread *thread);
const hs_frame *hs_pinning_frame(const hs_thread *thread); /* or NULL */
/* Of its names, so it holds across dumps; but not of the number that makes a lambda unique. */
uint64_t hs_routine_hash(const hs_routine *routine);

/* Whether a class is the synchronizer of a ReentrantLock or a ReentrantReadWriteLock. */
bool hs_is_lock_class(const char *name);
/* One of those that readers hold without becoming its owner. */
bool hs_is_shared_lock_class(const char *name);

static inline bool hs_is_in_state(const hs_thread *thread, const char *state)
{
    return thread->state && strcmp(thread->state, state) == 0;
}

static inline bool hs_end_is_whole(hs_stack_end end)
{
    return end == HS_END_ROOT || end == HS_END_NOT_JAVA;
}

/* A stack that is cut where the JVM's own dump cuts it, or that a crash log never has, is no
 * failure; but it is not whole. */
static inline bool hs_end_is_failure(hs_stack_end end)
{
    return !hs_end_is_whole(end) && end != HS_END_DEPTH_LIMIT && end != HS_END_NOT_SAVED;
}

#endif
