#include "analysis/activity.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>

#define DIGITS "0123456789"
/* A loop has few of the application's frames under it; a request has dozens. */
#define LOOP_DEPTH 8

typedef struct {
    const char *class_end, *method_start;
} place;

static const place listening_places[] = {
    {"SelectorImpl", "lockAndDoSelect"},
    {"ServerSocket", "accept"},
    {"ServerSocketChannelImpl", "accept"},
    {"epoll.Native", "epollWait"},
    {"epoll.Native", "epollBusyWait"},
    {"jni.Socket", "accept"},
    {"jni.Poll", "poll"},
    {"AbstractWatchService", ""},
    {0},
};

static const place work_places[] = {
    {"ThreadPoolExecutor", "getTask"},
    {"ForkJoinPool", "awaitWork"},
    {"ReferenceQueue", "remove"},
    {"threads.TaskQueue", ""},
    {"StandardServer", "await"},
    {"SpringApplication$KeepAlive", ""},
    {"QueuedThreadPool$Runner", "idleJobPoll"},
    {"QueuedThreadPool", "idleJobPoll"},
    {"QueuedThreadPool", "join"},
    {"$ReservedThread", "reservedWait"},
    {"$ReservedThread", "waitForTask"},
    {"SingleThreadEventExecutor", "takeTask"},
    {"HashedWheelTimer$Worker", "waitForNextTick"},
    {"TimeoutBlockingWaitStrategy", "waitFor"},
    {".BlockingWaitStrategy", "waitFor"},
    {"EnhancedQueueExecutor$ThreadBody", "run"},
    {"EnhancedQueueExecutor$PoolThreadNode", "park"},
    {"forkjoin.ForkJoinPool", "scan"},
    {"", "awaitShutdown"},
    {"AbstractCoordinator$HeartbeatThread", "run"},
    {"ApplicationLifecycleManager", "waitForExit"},
    {0},
};

static const place worker_places[] = {
    {"ThreadPoolExecutor", "runWorker"},         {"ForkJoinPool", "runWorker"},
    {"QueuedThreadPool$Runner", "run"},          {"QueuedThreadPool", "runJob"},
    {"EnhancedQueueExecutor$ThreadBody", "run"}, {0},
};

static const place borrowing_places[] = {{"ConcurrentBag", "borrow"},
                                         {"", "borrowObject"},
                                         {"", "borrowConnection"},
                                         {"", "getConnection"},
                                         {0}};

static const place queue_places[] = {
    {"Queue", "take"}, {"Queue", "poll"}, {"Deque", "take"}, {"Deque", "poll"}, {0}};
static const place sleep_places[] = {
    {"java.lang.Thread", "sleep"}, {"VirtualThread", "sleep"}, {0}};
static const place wait_places[] = {
    {"java.lang.Object", "wait"}, {"Unsafe", "park"}, {"VirtualThread", "park"}, {0}};
static const place socket_places[] = {{"NioSocketImpl", "park"}, {"nio.ch.Poller", "poll"}, {0}};

static const char *const jdk_packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun.", NULL};
static const char *const server_packages[] = {"org.apache.catalina.", "org.apache.coyote.",
                                              "org.apache.tomcat.",   "org.apache.juli.",
                                              "org.eclipse.jetty.",   NULL};
static const char *const transfer_packages[] = {"java.net.", "java.io.", "sun.nio.", NULL};

static bool is_within(const hs_frame *frame, const char *const *packages)
{
    for (; frame->routine->class_name && *packages; packages++)
        if (hs_after(frame->routine->class_name, *packages))
            return true;
    return false;
}

static bool is_at(const hs_frame *frame, const place *places)
{
    for (; frame->routine->class_name && places->class_end; places++)
        if (hs_after(frame->routine->name, places->method_start) &&
            hs_ends_with(frame->routine->class_name, places->class_end))
            return true;
    return false;
}

static bool is_application(const hs_frame *frame)
{
    return frame->kind != HS_FRAME_NATIVE && !is_within(frame, jdk_packages);
}

/* Whether one of `places` lies between the top of the stack and the application's own code. */
static bool stands_at(const hs_thread *thread, const place *places)
{
    HS_EACH (frame, thread->frames) {
        if (is_at(frame, places))
            return true;
        if (is_application(frame) && !is_within(frame, server_packages))
            break;
    }
    return false;
}

static bool passes(const hs_thread *thread, const place *places)
{
    HS_EACH (frame, thread->frames)
        if (is_at(frame, places))
            return true;
    return false;
}

bool hs_has_frame(const hs_thread *thread, const char *class_end, const char *method_start)
{
    return passes(thread, (place[]){{class_end, method_start}, {0}});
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
    if (stands_at(thread, sleep_places))
        return HS_SLEEPING;
    if (stands_at(thread, socket_places))
        return HS_IN_INPUT_OUTPUT;
    if (stands_at(thread, wait_places) || hs_is_in_state(thread, "WAITING") ||
        hs_is_in_state(thread, "TIMED_WAITING"))
        return HS_WAITING;
    if (!top || !top->routine->is_native_method)
        return HS_RUNNING;
    return is_within(top, transfer_packages) ? HS_IN_INPUT_OUTPUT : HS_IN_NATIVE;
}

const char *hs_activity_phrase(hs_activity activity)
{
    static const char *const phrases[] = {[HS_RUNNING] = "running",
                                          [HS_IN_NATIVE] = "in native code",
                                          [HS_IN_INPUT_OUTPUT] = "waiting for input or output",
                                          [HS_SLEEPING] = "sleeping",
                                          [HS_WAITING] = "waiting",
                                          [HS_LOCKING] = "waiting for a lock"};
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
    return hs_has_frame(thread, "SelectorImpl", "lockAndDoSelect") &&
           (hs_after(name, "read") || hs_after(name, "write") || hs_after(name, "connect") ||
            hs_ends_with(name, "Read") || hs_ends_with(name, "Write"));
}

bool hs_is_listening(const hs_thread *thread)
{
    return stands_at(thread, listening_places) && !is_transferring(thread);
}

bool hs_is_event_loop(const hs_thread *thread)
{
    return hs_has_frame(thread, "EventLoop", "run");
}

bool hs_is_pool_worker(const hs_thread *thread)
{
    return passes(thread, worker_places) || hs_is_event_loop(thread);
}

bool hs_is_reader(const hs_thread *thread)
{
    return hs_has_frame(thread, "$ReadLock", "") ||
           hs_has_frame(thread, "StampedLock", "acquireRead");
}

/* A loop that takes from a queue has no work; a task that does so wants something. */
static bool is_consumer_loop(const hs_thread *thread)
{
    if (!stands_at(thread, queue_places) || hs_is_pool_worker(thread) ||
        passes(thread, borrowing_places))
        return false;
    size_t depth = 0;
    HS_EACH (frame, thread->frames)
        depth += is_application(frame);
    return depth <= LOOP_DEPTH;
}

static bool is_resting_main(const hs_thread *thread, const hs_frame *frame, hs_activity activity)
{
    return hs_equal(frame->routine->name, "main") && activity != HS_IN_NATIVE &&
           !hs_has_frame(thread, "SocketInputStream", "") &&
           !hs_has_frame(thread, "SocketChannelImpl", "");
}

bool hs_awaits_work(const hs_thread *thread)
{
    return hs_is_listening(thread) || stands_at(thread, work_places) ||
           hs_has_frame(thread, "NettyWebServer$1", "run");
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
        if (is_application(frame) && !is_within(frame, server_packages))
            return is_resting_main(thread, frame, activity);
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
