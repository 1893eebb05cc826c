/* A process seen from outside: its memory, threads and files. */
#ifndef HS_ACCESS_TARGET_H
#define HS_ACCESS_TARGET_H

#include "arch/arch.h"
#include "proc/maps.h"

/* The unit in which memory is read and cached. No target has smaller pages. */
#define HS_PAGE_SIZE ((size_t)4096)

typedef struct {
    hs_address address;
    void *data;
    size_t size;
    bool done; /* all of it was read */
} hs_transfer;

/* A thread whose sleep has been dated. That age belongs to a later stack only if it has not woken.
 */
typedef struct {
    int64_t runs;     /* when it was dated */
    bool was_stopped; /* by a freeze, which counts as a run too */
    bool has_woken;   /* by itself, before that */
} hs_sleeper;

typedef struct {
    pid_t id;       /* as we see it */
    pid_t inner_id; /* as the JVM does */
    char name[16];  /* "" if unknown */
    char state;
    bool has_times; /* covers the next three */
    int nice;
    int64_t cpu_time, age;
    int64_t delay, runs; /* as in hs_schedule */
    unsigned processor;  /* the one that it last ran on */
    int schedule_file;
    bool has_schedule_file;
    bool is_spared;     /* it has slept since it was listed, so a freeze does not stop it */
    bool is_read_ahead; /* it is spared, and its stack was read before the freeze */
    bool has_exited;
    bool has_registers;  /* perhaps only the pc and the stack pointer; the rest are then 0 */
    int signal;          /* the one that it died of, or 0 */
    hs_sleeper *sleeper; /* or NULL */
    int64_t wakes_at; /* as hs_predict_wake says of one that is spared; 0 if that was not asked */
    hs_address within_pthread; /* stands in for the thread pointer of one that is spared; or 0 */
    const struct hs_native_stack *unwound; /* of one that is spared, if native frames are wanted */
    hs_registers registers;
    hs_registers interrupted; /* of Java code under a signal handler; a pc of 0 if not known */
} hs_os_thread;

static inline bool hs_is_asleep(const hs_os_thread *thread)
{
    return thread->state == 'S' || thread->state == 'D';
}

typedef struct hs_target hs_target;

typedef struct {
    void (*read)(hs_target *target, hs_transfer *transfers, size_t count);
    /* Optional: for a target whose libjvm cannot be found among its mappings. */
    hs_address (*find_symbol)(hs_target *target, const char *name);
    /* The very file whose header `mapping` holds, or -1. The caller closes it. */
    int (*open_mapped)(hs_target *target, const hs_mapping *mapping);
    /* A regular file as the target sees it, or -1. */
    int (*open_path)(hs_target *target, const char *path);
    /* Frees the source's own state, and `target`. */
    void (*close)(hs_target *target);
} hs_target_operations;

/* Each kind of target starts with this. */
struct hs_target {
    const hs_target_operations *operations;
    const hs_arch *arch;
    uint64_t signature_mask; /* of return addresses, if its kernel has given one; else 0 */
    bool is_live;            /* its memory may change while it is read */
    hs_arena arena;
    const char *description; /* "process 42", for messages */
    hs_mappings mappings;
    HS_LIST(hs_os_thread) threads;
    HS_LIST(const char *) notes; /* what it lacks, for the user */
};

static inline bool hs_target_read(hs_target *target, hs_address address, void *data, size_t size)
{
    hs_transfer transfer = {address, data, size, false};
    target->operations->read(target, &transfer, 1);
    return transfer.done;
}

/* A kernel with fewer than 48 bits of address puts a signature lower down too. */
static inline uint64_t hs_signature_bits(const hs_target *target)
{
    return target->arch->signature_bits | target->signature_mask;
}

/* Takes in one of the two register sets that hs_arch names beside NT_PRSTATUS. */
static inline void hs_take_register_set(hs_target *target, hs_os_thread *thread, uint64_t type,
                                        const uint64_t words[2])
{
    const uint64_t address_bits = UINT32_MAX; /* in every kernel, whatever a damaged core says */
    if (type == target->arch->thread_pointer_note)
        thread->registers.thread_pointer = words[0];
    else if (type == target->arch->signature_note)
        target->signature_mask = words[1] & ~address_bits;
}

static inline void hs_target_close(hs_target **target)
{
    if (!*target)
        return;
    hs_arena arena = (*target)->arena;
    (*target)->operations->close(*target);
    hs_arena_free(&arena);
    *target = NULL;
}
#define HS_AUTO_TARGET __attribute__((cleanup(hs_target_close)))

#endif
