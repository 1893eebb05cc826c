/* What one thread is doing, judged from its stack. */
#ifndef HS_ANALYSIS_ACTIVITY_H
#define HS_ANALYSIS_ACTIVITY_H

#include "analysis/roles.h"
#include "analysis/wait_graph.h"

typedef enum {
    HS_RUNNING,
    HS_IN_NATIVE,
    HS_IN_INPUT_OUTPUT,
    HS_SLEEPING,
    HS_WAITING,
    HS_LOCKING,
    HS_ACTIVITY_COUNT
} hs_activity;

/* The virtual thread that it carries, if that has frames; else itself. */
const hs_thread *hs_working_part(const hs_thread *thread);
hs_activity hs_activity_of(const hs_thread *thread);
const char *hs_activity_phrase(hs_activity activity);
/* The innermost frame outside the JDK, or else the innermost; NULL if it has none. For a carrier,
 * that of the virtual thread. */
const hs_frame *hs_significant_frame(const hs_thread *thread);

/* Whether a frame of that role lies between the top of the stack and the application's own code. */
bool hs_is_near_top(const hs_thread *thread, hs_role role);
/* The row that tells what it waits on, other than a lock. */
hs_wait_match hs_match_wait(const hs_thread *thread);
/* By what has been read of its wait, or else by its stack. */
hs_resource_kind hs_awaited_kind(const hs_thread *thread);
/* For the initialization of one. Such a thread reads RUNNABLE. */
bool hs_awaits_class(const hs_dump *dump, const hs_thread *thread);
bool hs_is_initializer(const hs_frame *frame);
/* The innermost static initializer that it is in, or NULL. */
const hs_frame *hs_initializer_frame(const hs_thread *thread);
/* A virtual thread that is ready to run. */
bool hs_awaits_carrier(const hs_thread *thread);
/* It `fails_with` something, and a survey has shown that it also waits. */
bool hs_fails_without_spinning(const hs_thread *thread);
bool hs_is_writing(const hs_thread *thread);
bool hs_is_main(const hs_thread *thread);
/* Of virtual threads. One that carries none is known only once its executor has been read. */
bool hs_is_carrier(const hs_thread *thread);

/* It waits for work or for a connection, in a place that is made for that. */
bool hs_awaits_work(const hs_thread *thread);
/* That, or it has nothing of the application's in hand. */
bool hs_is_idle(const hs_thread *thread);
/* It waits for connections or events, whatever pool it borrowed its thread from. */
bool hs_is_listening(const hs_thread *thread);
/* A worker that listens whenever it has no work. */
bool hs_is_event_loop(const hs_thread *thread);
bool hs_is_pool_worker(const hs_thread *thread);
/* It is taking a read-write lock for reading. */
bool hs_is_reader(const hs_thread *thread);

/* Keys for grouping. The first ignores the last number in a name, and the second all numbers. */
uint64_t hs_key_of_pool(const hs_thread *thread);
uint64_t hs_key_of_family(const hs_thread *thread);
/* The same, but only for the application's platform threads. */
uint64_t hs_key_of_platform_family(const hs_thread *thread);

#endif
