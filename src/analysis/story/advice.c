/* What to do about a trouble, in one line. */
#include "analysis/activity.h"
#include "analysis/story/story.h"
#include "model/labels.h"

static const char *const by_kind[HS_RESOURCE_KIND_COUNT] = {
    [HS_NAME_LOOKUP] =
        "Check the name server and /etc/resolv.conf: Java has no timeout of its own for a lookup.",
    [HS_CONNECT] = "The peer does not take connections: check its backlog and any firewall, and "
                   "set a connect timeout.",
    [HS_SOCKET] = "The peer is the cause: see why it does not answer, and give the call a timeout.",
    [HS_FILE_LOCK] = "Have the other process release the lock, or use tryLock.",
    [HS_PIPE] = "See why the other end of the pipe has stopped; a full pipe blocks its writer "
                "until it is read.",
    [HS_FILE] = "Check the disk or the mount of that file.",
    [HS_CHILD] = "Look at the child, and give waitFor a timeout.",
    [HS_POOL] =
        "Find out what keeps the connections: analyze on the running JVM names their holders.",
    [HS_FULL_QUEUE] = "Look in the log for what ended its consumer, and have that catch Throwable.",
    [HS_THREAD] = "Do not join a thread while holding a lock that it may need; analyze on the "
                  "running JVM names it.",
    [HS_TERMINATION] = "Call shutdown before awaitTermination.",
    [HS_FUTURE] = "Find what should complete it: a task that was dropped, or that failed, may "
                  "never do so. Use a timeout.",
    [HS_SEMAPHORE] = "Release each permit in a finally block.",
    [HS_LATCH] = "Count down in a finally block, so that a task which fails still does.",
};

static bool waits_for_pool(const hs_node *node)
{
    return node->kind == HS_POOL;
}

static const char *advice_for_cycle(const hs_trouble *trouble)
{
    HS_EACH (item, trouble->roots) {
        const hs_node *node = *item;
        if (node->obstacle->is_carriers)
            return "Do not block inside synchronized on this JDK: use a ReentrantLock, or JDK 24 "
                   "or later.";
        if (hs_stack_has_role(node->thread, HS_ROLE_RUNS_HOOKS))
            return "A shutdown hook must not call exit, nor wait for the thread that did; only "
                   "kill -9 ends this JVM.";
        switch (node->kind) {
        case HS_POOL:
            return "Do not borrow a second connection while holding one: pass the first on, or use "
                   "a second pool.";
        case HS_EXECUTOR:
            return "Do not wait in a pool for a task of the same pool: give those tasks a pool of "
                   "their own.";
        case HS_READERS:
            return "Release the read lock before taking the write lock.";
        case HS_CLASS:
            return "Restart, and break the cycle: a static initializer must not use a subclass, "
                   "take a lock or wait for a thread.";
        case HS_NO_RESOURCE:
            break;
        default:
            return "Restart, and do not wait for another thread while holding what it needs.";
        }
    }
    return "Restart, and take these locks in one order everywhere.";
}

const char *hs_advice_of_client(const hs_thread *thread)
{
    for (hs_wait_match match = hs_match_anywhere(thread, HS_NO_RESOURCE, 0); match.rule;
         match = hs_match_anywhere(thread, HS_NO_RESOURCE, match.frame + 1))
        if (match.rule->advice)
            return match.rule->advice;
    return NULL;
}

static const char *advice_for_io(hs_jvm_analysis *jvm, const hs_node *root)
{
    const hs_resource *resource = root->thread->waits_on;
    const char *advice = root->kind == HS_SOCKET ? hs_advice_of_client(root->thread) : NULL;
    if (advice)
        return resource && !resource->value
                   ? hs_arena_format(&jvm->arena, "%s --values shows the SQL.", advice)
                   : advice;
    if (resource && resource->is_abandoned && resource->pid > 0)
        return "Read the child's output and error streams while it runs, or redirect them.";
    if (resource && resource->awaits_input)
        return "Close the child's standard input once all is written, so that it sees the end.";
    if (resource && root->kind == HS_PIPE && resource->descriptor < 0)
        return "Start the process at the other end: a named pipe opens only once it has both.";
    if (root->kind == HS_POOL && root->thread->still_seconds >= 0)
        return "Look for a path that does not give its connection back, or for a thread that asks "
               "for a second one.";
    if (root->kind == HS_LATCH && hs_holds_up_queue(root))
        return "Do not wait in a pool for tasks of the same pool; and count down in a finally "
               "block.";
    if (root->kind == HS_SOCKET && hs_is_writing(root->thread))
        return "The peer has stopped reading: see why. A write in Java has no timeout.";
    if (root->kind == HS_SOCKET && resource && resource->timeout > 0)
        return "The peer is the cause: see why it does not answer, and whether the timeout is too "
               "long.";
    return by_kind[root->kind];
}

const char *hs_advice_for(hs_jvm_analysis *jvm, const hs_trouble *trouble)
{
    const hs_node *root = trouble->roots.items[0];
    const hs_wait_rule *rule = hs_match_wait(root->thread).rule;
    if (trouble->is_cycle)
        return advice_for_cycle(trouble);
    if (root->thread->may_wait_on && !trouble->is_proven)
        return root->thread->may_wait_on->kind == HS_SOCKET
                   ? by_kind[HS_SOCKET]
                   : "Have the other process release the lock.";
    if (root->failure)
        return hs_arena_format(&jvm->arena,
                               "Remove the cause of that exception, and give the "
                               "retries a limit and a back-off.%s",
                               root->failure->value ? "" : " --values shows its message.");
    if (hs_waits_for_lock(root) && !trouble->is_proven &&
        root->obstacle->status != HS_HOLDER_MISSING)
        return strstr(hs_or_unknown(root->thread->wait.object.class_name), "Stamped")
                   ? "A StampedLock records no holder, and is not reentrant: look for a thread "
                     "that asks for it while it holds it, or a missing unlock."
                   : "Find its holder: analyze on the running JVM names it.";
    if (root->is_idle && trouble->victims.count && trouble->victims.items[0]->kind == HS_FULL_QUEUE)
        return "Have the reader close the pipe in a finally block.";
    if (hs_waits_for_lock(root) || (root->is_idle && trouble->is_proven))
        return "Restart, and unlock in a finally block.";
    if (root->kind == HS_POOL && root->obstacle &&
        hs_state_of_pool(root->obstacle) == HS_POOL_LEAKED)
        return hs_arena_format(
            &jvm->arena, "Close each connection on every path, with try-with-resources. %s",
            rule && rule->advice ? rule->advice : "A larger pool only delays this.");
    if (by_kind[root->kind])
        return advice_for_io(jvm, root);
    if (hs_largest_obstacle(trouble, waits_for_pool))
        return "Give a connection back before doing other work, and close it on every path.";
    if (hs_activity_of(root->thread) == HS_RUNNING)
        return "See why that code does not end: `hotstack --locals` shows its variables.";
    if (trouble->victims.count && hs_is_near_top(root->thread, HS_ROLE_TAKES_FROM_QUEUE) &&
        !hs_waits_for_lock(trouble->victims.items[0]))
        return "It waits for work, and has not been told to end: interrupt it, or call "
               "shutdownNow.";
    return trouble->victims.count
               ? "Move the slow call out of what the others wait for, or give it a timeout."
               : "See what should end this wait, and give it a timeout.";
}
