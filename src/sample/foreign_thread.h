/* A thread of which only the system knows. */
#ifndef HS_SAMPLE_FOREIGN_THREAD_H
#define HS_SAMPLE_FOREIGN_THREAD_H

#include "access/target.h"
#include "model/thread.h"

/* NULL when memory runs out. */
static inline hs_thread *hs_new_foreign_thread(hs_arena *arena, const hs_os_thread *os)
{
    hs_thread *thread = hs_new_thread(arena);
    if (!thread)
        return NULL;
    thread->name = hs_arena_string(arena, os->name);
    thread->nid = os->inner_id;
    thread->host_nid = os->id;
    thread->end = HS_END_NOT_JAVA;
    return thread;
}

#endif
