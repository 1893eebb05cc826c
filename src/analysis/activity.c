#include "analysis/activity.h"

#include "analysis/roles.h"
#include "base/map.h"
#include "base/text.h"

#include <ctype.h>

#define DIGITS "0123456789"
/* A loop has few of the application's frames under it; a request has dozens. */
#define LOOP_DEPTH 8

static bool is_application(const hs_frame *frame)
{
    return frame->kind != HS_FRAME_NATIVE && !hs_frame_has_role(frame, HS_ROLE_JDK_CODE);
}

/* Whether a frame of that role lies between the top of the stack and the application's own code. */
static bool is_near_top(const hs_thread *thread, hs_role role)
{
    HS_EACH (frame, thread->frames) {
        if (hs_frame_has_role(frame, role))
            return true;
        if (is_application(frame) && !hs_frame_has_role(frame, HS_ROLE_SERVER_CODE))
            break;
    }
    return false;
}

static const hs_thread *working_part(const hs_thread *thread)
{
    return thread->mounted && thread->mounted->frames.count ? thread->mounted : thread;
}

hs_activity hs_activity_of(const hs_thread *thread)
{
    thread = working_part(thread);
    const hs_frame *top = hs_top_java_frame(thread);
    if (thread->wait.kind != HS_WAIT_NONE || hs_is_in_state(thread, "BLOCKED"))
        return HS_LOCKING;
    if (is_near_top(thread, HS_ROLE_SLEEPS))
        return HS_SLEEPING;
    if (is_near_top(thread, HS_ROLE_AWAITS_SOCKET))
        return HS_IN_INPUT_OUTPUT;
    if (is_near_top(thread, HS_ROLE_WAITS) || hs_is_in_state(thread, "WAITING") ||
        hs_is_in_state(thread, "TIMED_WAITING"))
        return HS_WAITING;
    if (!top || !top->routine->is_native_method)
        return HS_RUNNING;
    return hs_frame_has_role(top, HS_ROLE_TRANSFERS) ? HS_IN_INPUT_OUTPUT : HS_IN_NATIVE;
}

const char *hs_activity_phrase(hs_activity activity)
{
    static const char *const phrases[] = {[HS_RUNNING] = "running",
                                          [HS_IN_NATIVE] = "in native code",
                                          [HS_IN_INPUT_OUTPUT] = "waiting for input or output",
                                          [HS_SLEEPING] = "sleeping",
                                          [HS_WAITING] = "waiting",
                                          [HS_LOCKING] = "waiting for a lock"};
    _Static_assert(HS_COUNT(phrases) == HS_ACTIVITY_COUNT, "an activity has no phrase");
    return phrases[activity];
}

const hs_frame *hs_significant_frame(const hs_thread *thread)
{
    thread = working_part(thread);
    HS_EACH (frame, thread->frames)
        if (is_application(frame))
            return frame;
    const hs_frame *top = hs_top_java_frame(thread);
    return top ? top : hs_thread_frame(thread, 0);
}

/* Some drivers block in a selector in the midst of a transfer. */
static bool is_transferring(const hs_thread *thread)
{
    const hs_frame *frame = hs_significant_frame(thread);
    const char *name = frame ? frame->routine->name : "";
    return hs_stack_has_role(thread, HS_ROLE_SELECTS) &&
           (hs_after(name, "read") || hs_after(name, "write") || hs_after(name, "connect") ||
            hs_ends_with(name, "Read") || hs_ends_with(name, "Write"));
}

bool hs_is_listening(const hs_thread *thread)
{
    return is_near_top(thread, HS_ROLE_LISTENS) && !is_transferring(thread);
}

bool hs_is_event_loop(const hs_thread *thread)
{
    return hs_stack_has_role(thread, HS_ROLE_EVENT_LOOP);
}

bool hs_is_pool_worker(const hs_thread *thread)
{
    return hs_stack_has_role(thread, HS_ROLE_POOL_WORKER) || hs_is_event_loop(thread);
}

bool hs_is_reader(const hs_thread *thread)
{
    return hs_stack_has_role(thread, HS_ROLE_TAKES_READ_LOCK);
}

/* A loop that takes from a queue has no work; a task that does so wants something. */
static bool is_consumer_loop(const hs_thread *thread)
{
    if (!is_near_top(thread, HS_ROLE_TAKES_FROM_QUEUE) || hs_is_pool_worker(thread) ||
        hs_stack_has_role(thread, HS_ROLE_BORROWS))
        return false;
    size_t depth = 0;
    HS_EACH (frame, thread->frames)
        depth += is_application(frame);
    return depth <= LOOP_DEPTH;
}

static bool is_waiting_main(const hs_thread *thread, const hs_frame *frame, hs_activity activity)
{
    return hs_equal(frame->routine->name, "main") && activity != HS_IN_NATIVE &&
           !hs_stack_has_role(thread, HS_ROLE_USES_SOCKET);
}

bool hs_awaits_work(const hs_thread *thread)
{
    return hs_is_listening(thread) || is_near_top(thread, HS_ROLE_AWAITS_WORK) ||
           hs_stack_has_role(thread, HS_ROLE_KEEPS_ALIVE);
}

bool hs_is_idle(const hs_thread *thread)
{
    if (thread->mounted)
        return false;
    if (!hs_top_java_frame(thread))
        return !hs_end_is_failure(thread->end);
    hs_activity activity = hs_activity_of(thread);
    if (activity == HS_RUNNING)
        return false;
    if (hs_awaits_work(thread))
        return true;
    if (activity == HS_LOCKING)
        return false;
    if (is_consumer_loop(thread))
        return true;
    bool has_server_code = false;
    HS_EACH (frame, thread->frames) {
        if (is_application(frame) && !hs_frame_has_role(frame, HS_ROLE_SERVER_CODE))
            return is_waiting_main(thread, frame, activity);
        has_server_code |= is_application(frame);
    }
    /* The application's code may lie below where the stack was cut. */
    return thread->end != HS_END_DEPTH_LIMIT && (!has_server_code || !hs_is_pool_worker(thread));
}

uint64_t hs_key_of_pool(const hs_thread *thread)
{
    const char *name = thread->name ? thread->name : "";
    size_t length = strlen(name);
    while (length && !isdigit((unsigned char)name[length - 1]))
        length--;
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    return hs_hash(HS_HASH_START, name, length ? length : strlen(name)) | 1;
}

uint64_t hs_key_of_family(const hs_thread *thread)
{
    uint64_t hash = HS_HASH_START;
    for (const char *rest = thread->name ? thread->name : ""; *rest; rest += strspn(rest, DIGITS)) {
        size_t length = strcspn(rest, DIGITS);
        hash = hs_hash(hash, rest, length);
        rest += length;
    }
    return hash | 1;
}
