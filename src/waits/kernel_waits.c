#include "waits/kernel_waits.h"

#include "analysis/activity.h"
#include "base/clock.h"
#include "base/text.h"
#include "model/words.h"
#include "proc/system_call.h"
#include "proc/thread_clocks.h"
#include "waits/other_process.h"
#include "waits/silent_peers.h"
#include "waits/traffic.h"

#include <sys/socket.h>

#define SEARCH_TIME (150 * HS_MILLISECOND)
#define LONGEST_PERIOD 600 /* in seconds; a time namespace could make any of it */

static void describe_local_peer(hs_kernel_look *look, const hs_socket *socket,
                                hs_resource *resource)
{
    const hs_socket *other = hs_other_end(&look->sockets, socket);
    hs_map_put(&look->arena, &look->awaited_ports, socket->local.port, look);
    if (!other || resource->is_inbound)
        return;
    bool is_own =
        hs_is_own_socket(look, other->inode ? other : hs_listener_of(&look->sockets, other));
    if (!other->inode)
        hs_add_fact(&look->dump->arena, resource, "%s has not accepted the connection.",
                    is_own ? "That port is this JVM's own, and it" : "The peer");
    else if (is_own)
        hs_add_fact(&look->dump->arena, resource, "That port is this JVM's own.");
}

static void describe_socket(hs_kernel_look *look, uint64_t inode, hs_resource *resource)
{
    hs_arena *arena = &look->dump->arena;
    const hs_socket *socket = hs_socket_of(hs_sockets_of(look), inode);
    if (resource->kind == HS_NAME_LOOKUP) {
        if (socket && socket->family != AF_UNIX)
            hs_add_fact(arena, resource, "The name server is %s.",
                        hs_name_socket_end(arena, socket->family, &socket->remote));
        return;
    }
    resource->kind = socket && hs_is_connecting(socket) ? HS_CONNECT : HS_SOCKET;
    resource->identity = inode;
    if (!socket || socket->family == AF_UNIX) {
        const char *stream = hs_standard_stream(resource->descriptor);
        if (!resource->name)
            resource->name = socket && socket->path ? hs_arena_string(arena, socket->path) : stream;
        return;
    }
    if (socket->remote.port)
        resource->name = hs_name_socket_end(arena, socket->family, &socket->remote);
    resource->state = hs_tcp_state(socket);
    resource->is_inbound = hs_listener_of(&look->sockets, socket);
    resource->used = (int64_t)socket->unsent;
    describe_local_peer(look, socket, resource);
    hs_traffic traffic;
    if (!hs_read_traffic(&look->sockets, socket, &traffic))
        return;
    resource->silence = hs_silence_of(&traffic);
    resource->last_sender = hs_last_sender(&traffic);
}

static bool sleeps_on_fifo(const hs_kernel_look *look, const hs_thread *thread)
{
    char channel[64] = "";
    if (thread->host_nid > 0)
        hs_read_task_file(look->process, (pid_t)thread->host_nid, "wchan", channel, sizeof channel);
    return strstr(channel, "pipe") || strstr(channel, "fifo") || strstr(channel, "partner");
}

static void describe_descriptor(hs_kernel_look *look, const hs_thread *thread,
                                hs_resource *resource)
{
    const char *link =
        hs_read_descriptor(look->process, (int)resource->descriptor, &look->dump->arena);
    if (!link)
        return;
    if (hs_inode_in_link(link, "socket")) {
        describe_socket(look, hs_inode_in_link(link, "socket"), resource);
        return;
    }
    resource->name = link;
    if (resource->kind == HS_FILE_LOCK)
        return;
    uint64_t pipe = hs_inode_in_link(link, "pipe");
    resource->kind =
        pipe || hs_after(link, "/dev/pts/") || sleeps_on_fifo(look, thread) ? HS_PIPE : HS_FILE;
    resource->identity = pipe ? pipe : hs_hash_text(HS_HASH_START, link);
}

/* A driver that blocks in a selector of its own has just its one socket there. */
static int only_watched_socket(hs_kernel_look *look, int epoll)
{
    hs_open_files watched = hs_list_watched(look->process, epoll, &look->arena);
    int found = -1;
    HS_EACH (file, watched)
        if (hs_inode_in_link(hs_read_descriptor(look->process, file->descriptor, &look->arena),
                             "socket")) {
            if (found >= 0)
                return -1;
            found = file->descriptor;
        }
    return found;
}

static void take_call(hs_kernel_look *look, const hs_thread *thread, hs_resource *resource)
{
    hs_system_call call;
    hs_read_system_call(look->process, (pid_t)thread->host_nid, &call);
    if (call.kind == HS_CALL_EPOLL)
        call.descriptor = only_watched_socket(look, call.descriptor);
    if (call.kind == HS_CALL_PATH && *call.path && !resource->kind) {
        resource->kind = sleeps_on_fifo(look, thread) ? HS_PIPE : HS_FILE;
        resource->name = hs_arena_string(&look->dump->arena, call.path);
    }
    if (call.descriptor < 0 || call.kind == HS_CALL_ACCEPT ||
        (resource->descriptor >= 0 && resource->descriptor != call.descriptor))
        return;
    resource->descriptor = call.descriptor;
    resource->is_writing = call.kind == HS_CALL_WRITE;
    if (call.kind == HS_CALL_LOCK)
        resource->kind = HS_FILE_LOCK;
    /* A call that does not poll blocks for as long as it takes. */
    if (resource->timeout < 0 && call.kind != HS_CALL_EPOLL)
        resource->timeout = call.timeout < 0 ? 0 : call.timeout;
}

/* The time that it has slept may be any part of its period; with what is left, it is all of it. */
static void complete_wake_period(const hs_kernel_look *look, hs_thread *thread)
{
    hs_system_call call;
    hs_read_system_call(look->process, (pid_t)thread->host_nid, &call);
    double period = thread->still_seconds + call.timeout;
    if (call.kind == HS_CALL_SLEEP && period > thread->wake_period && period < LONGEST_PERIOD)
        thread->wake_period = period;
}

static void describe_wait(hs_kernel_look *look, hs_thread *thread)
{
    hs_resource *known = (hs_resource *)thread->waits_on; /* these are still ours to complete */
    hs_resource fresh = hs_blank_resource(hs_awaited_kind(thread)),
                *resource = known ? known : &fresh;
    hs_activity activity = hs_activity_of(thread);
    bool is_in_call = activity == HS_IN_INPUT_OUTPUT || activity == HS_IN_NATIVE;
    if (is_in_call && thread->host_nid > 0 && (known || thread->still_seconds > 0) &&
        !hs_awaits_work(thread))
        take_call(look, thread, resource);
    if (resource->descriptor >= 0)
        describe_descriptor(look, thread, resource);
    if (!known && (fresh.descriptor >= 0 || fresh.name) && fresh.kind)
        thread->waits_on = hs_keep_resource(&look->dump->arena, fresh);
}

static pid_t find_other_process(hs_kernel_look *look, const hs_resource *resource, int64_t deadline)
{
    if (resource->kind == HS_CHILD)
        return hs_find_child(look, resource->pid);
    if (resource->kind == HS_FILE_LOCK)
        return hs_find_lock_holder(look->process, (int)resource->descriptor);
    return hs_find_pipe_end(look->process, hs_children_of(look), resource->name,
                            !resource->is_writing, deadline);
}

static void count_readers_of_children(hs_kernel_look *look)
{
    hs_map children = {0};
    for (int round = 0; round < 2; round++)
        HS_EACH (thread, look->dump->threads) {
            hs_resource *resource = (hs_resource *)(*thread)->waits_on;
            if (!resource || resource->pid <= 0)
                continue;
            hs_resource *child = hs_map_get(&children, (uint64_t)resource->pid);
            if (!round && resource->kind == HS_CHILD &&
                hs_map_put(&look->arena, &children, (uint64_t)resource->pid, resource))
                resource->used = 0;
            else if (round && child && resource->kind == HS_PIPE && !resource->is_writing)
                child->used++;
        }
}

/* The heap shows only that a thread sleeps with a file in hand. */
static void confirm_file_locks(hs_kernel_look *look, int64_t deadline)
{
    HS_EACH (thread, look->dump->threads) {
        hs_resource *file = (hs_resource *)(*thread)->may_wait_on;
        if (file && hs_now() < deadline)
            hs_describe_other_process(
                look, hs_find_lock_holder(look->process, (int)file->descriptor), file);
        if (file && file->pid <= 0)
            (*thread)->may_wait_on = NULL;
    }
}

void hs_read_kernel_waits(hs_kernel_look *look)
{
    hs_map described = {0};
    HS_EACH (thread, look->dump->threads) {
        const hs_resource *known = (*thread)->waits_on;
        if (((*thread)->loop_depth > 0 || (*thread)->serves) &&
            (*thread)->wake_period > look->least_completed_period &&
            hs_is_in_state(*thread, "TIMED_WAITING"))
            complete_wake_period(look, *thread);
        if (!(*thread)->frames.count || (known && known->kind > HS_FILE) ||
            hs_map_get(&described, (uintptr_t)known))
            continue;
        describe_wait(look, *thread);
        if (known)
            hs_map_put(&look->arena, &described, (uintptr_t)known, look);
    }
    int64_t deadline = hs_now() + SEARCH_TIME;
    HS_EACH (thread, look->dump->threads) {
        hs_resource *resource = (hs_resource *)(*thread)->waits_on;
        hs_resource_kind kind = resource ? resource->kind : HS_NO_RESOURCE;
        /* Whoever may write to the standard input is of no interest. */
        bool has_other =
            kind == HS_CHILD || kind == HS_FILE_LOCK ||
            (kind == HS_PIPE && resource->descriptor > 0 && !hs_after(resource->name, "/dev/"));
        if (has_other && !resource->program && hs_now() < deadline + 2 * SEARCH_TIME)
            hs_describe_other_process(look, find_other_process(look, resource, deadline), resource);
    }
    count_readers_of_children(look);
    confirm_file_locks(look, deadline + 2 * SEARCH_TIME);
    hs_match_silent_peers(look);
}
