#include "analysis/activity.h"

#include "analysis/roles.h"
#include "base/map.h"
#include "base/text.h"
#include "model/owners.h"

#include <ctype.h>

#define DIGITS "0123456789"
/* A loop has few of the application's frames under it; a request has dozens. */
#define LOOP_DEPTH 8
/* A library waits within so many of its own frames from the top. */
#define WAIT_DEPTH 3

static bool is_application(const hs_frame *frame)
{
    return frame->kind != HS_FRAME_NATIVE && !hs_frame_has_role(frame, HS_ROLE_JDK_CODE);
}

bool hs_is_near_top(const hs_thread *thread, hs_role role)
{
    HS_EACH (frame, thread->frames) {
        if (hs_frame_has_role(frame, role))
            return true;
        if (is_application(frame) && !hs_frame_has_role(frame, HS_ROLE_SERVER_CODE))
            break;
    }
    return false;
}

const hs_thread *hs_working_part(const hs_thread *thread)
{
    return thread->mounted && thread->mounted->frames.count ? thread->mounted : thread;
}

hs_activity hs_activity_of(const hs_thread *thread)
{
    thread = hs_working_part(thread);
    const hs_frame *top = hs_top_java_frame(thread);
    if (thread->wait.kind != HS_WAIT_NONE || hs_is_in_state(thread, "BLOCKED"))
        return HS_LOCKING;
    if (hs_is_near_top(thread, HS_ROLE_SLEEPS))
        return HS_SLEEPING;
    if (hs_is_near_top(thread, HS_ROLE_AWAITS_SOCKET))
        return HS_IN_INPUT_OUTPUT;
    if (hs_is_near_top(thread, HS_ROLE_WAITS) || hs_is_in_state(thread, "WAITING") ||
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
    thread = hs_working_part(thread);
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
    const char *name = frame && frame->routine->name ? frame->routine->name : "";
    return hs_stack_has_role(thread, HS_ROLE_SELECTS) &&
           (hs_after(name, "read") || hs_after(name, "write") || hs_after(name, "connect") ||
            hs_ends_with(name, "Read") || hs_ends_with(name, "Write"));
}

bool hs_is_listening(const hs_thread *thread)
{
    return hs_is_near_top(thread, HS_ROLE_LISTENS) && !is_transferring(thread);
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
    if (!hs_is_near_top(thread, HS_ROLE_TAKES_FROM_QUEUE) || hs_is_pool_worker(thread) ||
        hs_awaited_kind(thread) == HS_POOL)
        return false;
    size_t depth = 0;
    HS_EACH (frame, thread->frames)
        depth += is_application(frame);
    return depth <= LOOP_DEPTH;
}

static bool waits_on_keeper(const hs_thread *thread)
{
    const hs_lock *lock = hs_awaited_lock(thread);
    hs_routine object = {lock ? lock->object.class_name : NULL, .name = ""};
    return hs_frame_has_role(&(hs_frame){.routine = &object}, HS_ROLE_KEEPS_ALIVE);
}

/* What a listener calls may be stuck all the same. */
static bool keeps_alive(const hs_thread *thread)
{
    return thread->wait.kind == HS_WAIT_NONE &&
           (hs_stack_has_role(thread, HS_ROLE_KEEPS_ALIVE) || waits_on_keeper(thread));
}

/* An executor's queue may be anybody's code; the worker's own frames tell that it has no task. */
static bool is_between_tasks(const hs_thread *thread)
{
    const hs_frames *frames = &thread->frames;
    size_t first = frames->count > LOOP_DEPTH ? frames->count - LOOP_DEPTH : 0;
    for (size_t i = first; thread->wait.kind == HS_WAIT_NONE && i + 1 < frames->count; i++)
        if (hs_frame_has_role(&frames->items[i + 1], HS_ROLE_POOL_WORKER))
            return hs_frame_has_role(&frames->items[i], HS_ROLE_AWAITS_WORK) &&
                   hs_is_near_top(thread, HS_ROLE_WAITS);
    return false;
}

bool hs_awaits_work(const hs_thread *thread)
{
    return hs_is_listening(thread) || hs_is_near_top(thread, HS_ROLE_AWAITS_WORK) ||
           is_between_tasks(thread) || keeps_alive(thread);
}

bool hs_is_idle(const hs_thread *thread)
{
    if (thread->mounted || hs_awaits_carrier(thread))
        return false;
    if (!hs_top_java_frame(thread))
        return !hs_end_is_failure(thread->end) && thread->end != HS_END_NOT_SAVED;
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
            return false;
        has_server_code |= is_application(frame);
    }
    /* The application's code may lie below where the stack was cut. */
    return thread->end != HS_END_DEPTH_LIMIT && (!has_server_code || !hs_is_pool_worker(thread));
}

bool hs_is_main(const hs_thread *thread)
{
    const hs_frame *root =
        thread->frames.count ? &thread->frames.items[thread->frames.count - 1] : NULL;
    return (thread->name && hs_equal(thread->name, "main")) ||
           (root && root->routine->class_name && hs_equal(root->routine->name, "main") &&
            thread->number == 1);
}

bool hs_is_carrier(const hs_thread *thread)
{
    return thread->mounted || (thread->works_for && thread->works_for->has_carriers);
}

/* Text does not say which virtual threads are mounted; its frames do not say how they run. */
bool hs_awaits_carrier(const hs_thread *thread)
{
    return thread->is_virtual && !thread->carrier && hs_is_in_state(thread, "RUNNABLE") &&
           (thread->frames.count ? thread->frames.items->kind != HS_FRAME_JAVA
                                 : thread->end == HS_END_ROOT);
}

/* A survey that begins and ends in an attempt makes a thread seem to want a processor; watching it
 * shows that it waits. If it also logs its failures, `hs_detect_cpu` names it. */
bool hs_fails_without_spinning(const hs_thread *thread)
{
    const hs_resource *failure = thread->fails_with;
    return failure && thread->cpu_percent >= 0 &&
           (!thread->wants_cpu || (thread->cpu_use == HS_USE_WORKING && failure->is_guess));
}

bool hs_is_writing(const hs_thread *thread)
{
    return hs_is_near_top(hs_working_part(thread), HS_ROLE_WRITES);
}

bool hs_is_initializer(const hs_frame *frame)
{
    return frame->routine->class_name && hs_equal(frame->routine->name, "<clinit>");
}

const hs_frame *hs_initializer_frame(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        if (hs_is_initializer(frame))
            return frame;
    return NULL;
}

/* Where the class goes unnamed, the header gives the wait away: it contradicts the state. */
bool hs_awaits_class(const hs_dump *dump, const hs_thread *thread)
{
    const hs_frame *top = hs_top_java_frame(thread);
    const hs_lock *lock = hs_awaited_lock(thread);
    if ((lock && lock->role == HS_LOCK_CLASS_INITIALIZATION) ||
        (thread->waits_on && thread->waits_on->kind == HS_CLASS))
        return true;
    if (!top || !thread->status || !hs_is_in_state(thread, "RUNNABLE") ||
        hs_equal(top->routine->class_name, "java.lang.Object"))
        return false;
    if (hs_equal(thread->status, "in Object.wait()"))
        return true;
    /* Some releases wait on a lock of the VM's, as does a thread that allocates. Their own dumps
     * name the class. */
    const char *name = top->routine->name;
    return dump->release > 17 && !dump->was_checked_by_jvm && thread->cpu_percent <= 0 &&
           hs_equal(thread->status, "waiting on condition") &&
           (!top->routine->is_native_method || hs_after(name, "forName") ||
            hs_after(name, "ensureClassInitialized"));
}

/* A pool may sleep, or read from a socket, without being empty. */
static bool fits(const hs_wait_rule *rule, hs_activity activity)
{
    if (rule->kind < HS_CHILD || rule->kind == HS_PORT)
        return activity != HS_SLEEPING;
    return activity == HS_WAITING;
}

hs_wait_match hs_match_wait(const hs_thread *thread)
{
    hs_wait_match best = {0};
    hs_activity activity = hs_activity_of(thread);
    thread = hs_working_part(thread);
    size_t depth = 0;
    for (size_t i = 0; i < thread->frames.count && depth < WAIT_DEPTH && activity != HS_RUNNING &&
                       activity != HS_LOCKING;
         i++) {
        const hs_frame *frame = &thread->frames.items[i];
        bool is_library = is_application(frame);
        depth += is_library;
        if (depth && !is_library) /* the JDK has called back */
            continue;
        const hs_wait_rule *rule = hs_wait_rule_of(frame, HS_NAME_LOOKUP, HS_LATCH);
        rule = rule ? rule : hs_wait_rule_of(frame, HS_PORT, HS_PORT);
        if (rule && fits(rule, activity) &&
            (!best.rule || rule->kind < best.rule->kind ||
             (rule->kind == best.rule->kind && rule->object && !best.rule->object)))
            best = (hs_wait_match){rule, i};
    }
    return best;
}

hs_resource_kind hs_awaited_kind(const hs_thread *thread)
{
    if (thread->waits_on)
        return thread->waits_on->kind;
    const hs_wait_rule *rule = hs_match_wait(thread).rule;
    if (rule)
        return rule->kind;
    return is_transferring(thread) ? HS_SOCKET : HS_NO_RESOURCE;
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

uint64_t hs_key_of_platform_family(const hs_thread *thread)
{
    return thread->is_virtual || !thread->is_java ? 0 : hs_key_of_family(thread);
}
