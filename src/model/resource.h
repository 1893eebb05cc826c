/* Something that a thread waits on, other than a lock; or something of which the JVM has only so
 * much. docs/json.md says which members each kind has. */
#ifndef HS_MODEL_RESOURCE_H
#define HS_MODEL_RESOURCE_H

#include "base/arena.h"

#define HS_UNKNOWN (-1)

/* Where a stack fits several, the first counts: a pool that is testing a connection waits for that
 * socket, and one that is empty may well wait on a semaphore of its own. */
typedef enum {
    HS_NO_RESOURCE,
    HS_NAME_LOOKUP,
    HS_CONNECT,
    HS_SOCKET,
    HS_FILE_LOCK,
    HS_PIPE,
    HS_FILE,
    HS_CHILD,
    HS_POOL,
    HS_FULL_QUEUE,
    HS_THREAD,
    HS_TERMINATION, /* of an executor */
    HS_FUTURE,
    HS_SEMAPHORE,
    HS_LATCH,
    HS_READERS, /* of a read-write lock */
    HS_CLASS,
    HS_EXECUTOR, /* as a wait: for a task that is still in its queue */
    HS_PATTERN,  /* a regular expression that it is matching */
    /* Not waits. */
    HS_REQUEST, /* that a server's thread has in hand, and has sent no answer to */
    /* An exception that it has just met. It has no `limit` if there may have been more than its
     * `failures`; and it `is_guess` if it was neither printed nor wrapped. */
    HS_FAILURE,
    /* The vital signs. A thread that accepts connections waits on a port. */
    HS_PORT,
    HS_HEAP,
    HS_METASPACE,
    HS_DIRECT_MEMORY, /* its `queued` are the threads that wait for some */
    HS_DESCRIPTORS,
    HS_THREADS,
    HS_PROCESSORS,
    HS_STOP,
    HS_RESOURCE_KIND_COUNT
} hs_resource_kind;

/* Who sent the last data on a connection. */
typedef enum {
    HS_SENDER_UNKNOWN,
    HS_SENDER_NOBODY,
    HS_SENDER_JVM,
    HS_SENDER_ONLY_JVM, /* the peer has never sent any */
    HS_SENDER_PEER,
    HS_SENDER_COUNT
} hs_sender;

typedef HS_LIST(const char *) hs_sentences;
typedef HS_LIST(int64_t) hs_thread_ids;

typedef struct {
    hs_resource_kind kind;
    uint64_t identity; /* an object's address or an inode, within one dump; or 0 */
    const char *name;  /* the peer, the path, the pool, the class */
    const char *state; /* of a connection, or of the process at the other end */
    const char *value; /* the application's data: a statement, a pattern */
    int64_t descriptor;
    int64_t pid; /* of the process at the other end */
    const char *program;
    int64_t used, limit, queued;
    int64_t live;     /* the bytes of a heap that are not garbage */
    int64_t failures; /* the OutOfMemoryErrors so far, or the exceptions in a row */
    double timeout;   /* in seconds, as is the next; 0 if there is none */
    double silence;   /* since data last went either way */
    double age;       /* of a request, or of the first task in a queue that stands still */
    double share;     /* from 0 to 1, of the recent time that went to collections or throttling */
    hs_sender last_sender;
    bool is_writing;
    bool is_inbound;       /* the JVM accepted this connection */
    bool has_carriers;     /* the executor of virtual threads */
    bool is_abandoned;     /* whoever should end the wait is gone, or in turn waits for this JVM */
    bool awaits_input;     /* the other process waits for this JVM to write, or to close */
    bool is_guess;         /* its holders merely refer to it */
    hs_thread_ids holders; /* those who can end the wait; a thread once for each share it has */
    hs_sentences facts;
} hs_resource;

typedef HS_LIST(hs_resource) hs_resources;

/* The plain members, for writing and reading JSON. */
typedef struct {
    const char *key; /* NULL after the last */
    size_t offset;
    enum { HS_MEMBER_TEXT, HS_MEMBER_COUNT, HS_MEMBER_DECIMAL, HS_MEMBER_FLAG } type;
} hs_resource_member;

extern const hs_resource_member hs_resource_members[];

static inline hs_resource hs_blank_resource(hs_resource_kind kind)
{
    return (hs_resource){.kind = kind,
                         .descriptor = HS_UNKNOWN,
                         .pid = HS_UNKNOWN,
                         .used = HS_UNKNOWN,
                         .limit = HS_UNKNOWN,
                         .queued = HS_UNKNOWN,
                         .live = HS_UNKNOWN,
                         .failures = HS_UNKNOWN,
                         .timeout = HS_UNKNOWN,
                         .silence = HS_UNKNOWN,
                         .age = HS_UNKNOWN,
                         .share = HS_UNKNOWN};
}

/* NULL when memory runs out. */
static inline hs_resource *hs_keep_resource(hs_arena *arena, hs_resource resource)
{
    return hs_arena_copy(arena, &resource, 1, sizeof resource);
}

static inline bool hs_has_sent_last(hs_sender sender)
{
    return sender == HS_SENDER_JVM || sender == HS_SENDER_ONLY_JVM;
}

/* Of a failure, by the name of its class. */
bool hs_is_timeout(const hs_resource *failure);

/* Of a pool: it may open more connections. */
static inline bool hs_has_room(const hs_resource *pool)
{
    return pool->used >= 0 && pool->used < pool->limit;
}

static inline bool hs_is_near_limit(const hs_resource *sign)
{
    return sign->limit > 0 && (double)sign->used >= 0.95 * (double)sign->limit;
}

/* Metaspace is committed in steps, so its last request may fail well short of the limit. */
static inline bool hs_is_at_limit(const hs_resource *sign)
{
    return hs_is_near_limit(sign) ||
           (sign->queued > 0 && sign->limit > 0 && sign->used >= sign->limit / 2) ||
           (sign->failures > 0 && sign->limit > 0 &&
            (double)sign->used >= 0.8 * (double)sign->limit);
}

#define hs_add_fact(arena, resource, ...)                                                          \
    HS_PUSH(arena, (resource)->facts, hs_arena_format(arena, __VA_ARGS__))

#endif
