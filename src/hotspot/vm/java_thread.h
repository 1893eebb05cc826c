/* A JavaThread, as far as walking its stack and judging its locks need it. */
#ifndef HS_HOTSPOT_VM_JAVA_THREAD_H
#define HS_HOTSPOT_VM_JAVA_THREAD_H

#include "hotspot/vm/reader.h"

/* Where a frame is, and where its code stands. */
typedef struct {
    hs_address pc, sp, fp;
} hs_position;

typedef struct {
    hs_address address;
    hs_address object; /* its java.lang.Thread */
    hs_address stack_low, stack_high;
    uint64_t state;
    hs_address last_java_sp; /* 0 while it runs Java code, or has no Java frame */
    hs_address pending_monitor, waiting_monitor;
    uint64_t owner_id;        /* what a monitor calls it, from JDK 24 on */
    hs_address virtual_entry; /* the ContinuationEntry of a mounted virtual thread */
    hs_os_thread *os;         /* NULL if the target does not list it */
    hs_thread *model;
    bool is_pending_in_jni;
    bool is_read_ahead;      /* it sleeps, and has had its model since before the pause */
    bool is_only_copied;     /* its model has no frames, since they will be walked on the copy */
    hs_address waited_on;    /* once it is walked: the object of `waiting_monitor` */
    hs_address park_blocker; /* once it is walked; 0 also if no thread can hold that object */
    HS_LIST(hs_position) native_callers; /* where native code called Java, innermost first */
} hs_java_thread;

typedef HS_LIST(hs_java_thread) hs_java_threads;

static inline bool hs_is_on_stack(const hs_java_thread *thread, hs_address address)
{
    return address >= thread->stack_low && address < thread->stack_high;
}

/* Those to walk its Java frames from, or NULL. */
static inline const hs_registers *hs_java_registers(const hs_java_thread *thread)
{
    const hs_os_thread *os = thread->os;
    if (!os || !os->has_registers)
        return NULL;
    return os->interrupted.pc ? &os->interrupted : &os->registers;
}

/* Whether the thread's stack could look different a moment later. */
static inline bool hs_is_in_motion(const hs_reader *reader, const hs_java_thread *thread)
{
    return thread->state == reader->layout->state_in_java ||
           thread->state == reader->layout->state_in_vm;
}

#endif
