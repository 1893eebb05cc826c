#include "waits/other_process.h"

#include "analysis/wait_graph.h"
#include "base/clock.h"
#include "base/text.h"
#include "model/words.h"
#include "proc/system_call.h"
#include "proc/thread_clocks.h"
#include "waits/traffic.h"

#include <fcntl.h>
#include <stdio.h>

#define GENERATION_LIMIT 4
#define SEARCH_TIME (150 * HS_MILLISECOND)
/* A child that writes faster than it is read is blocked most of the time, but not for so long. */
#define BLOCKED_SECONDS 2.0
/* With what the JDK's helper wrote before it became the child. */
#define PIPE_CAPACITY (65536 + 64)

pid_t hs_find_child(hs_kernel_look *look, int64_t inner_id)
{
    if (!look->process->status.is_nested)
        return inner_id > 0 && inner_id <= INT_MAX ? (pid_t)inner_id : 0;
    HS_EACH (child, *hs_children_of(look)) {
        char path[32];
        hs_status status;
        snprintf(path, sizeof path, "/proc/%d/status", *child);
        if (hs_read_status(AT_FDCWD, path, &status) == 0 && status.inner_id == inner_id)
            return *child;
    }
    return 0;
}

static bool is_being_read(const hs_dump *dump, uint64_t pipe)
{
    HS_EACH (thread, dump->threads) {
        const hs_resource *resource = (*thread)->waits_on;
        if (resource && resource->kind == HS_PIPE && resource->identity == pipe &&
            !resource->is_writing)
            return true;
    }
    return false;
}

/* If all that it has ever written fits into its pipes, nobody has begun to read. */
static bool is_left_blocked(const hs_process *process)
{
    char text[512];
    hs_read_task_file(process, process->pid, "io", text, sizeof text);
    int64_t written = hs_number_after(text, "wchar:");
    double asleep = hs_seconds(hs_time_asleep(process, process->pid));
    return asleep >=
           (written >= 0 && written <= PIPE_CAPACITY ? HS_STILL_SECONDS : BLOCKED_SECONDS);
}

/* NULL unless it waits on a pipe to the JVM. */
static const char *describe_pipe_wait(hs_kernel_look *look, const hs_process *process,
                                      const hs_system_call *call, hs_resource *resource)
{
    const char *link = hs_read_descriptor(process, call->descriptor, &look->arena);
    const char *stream = hs_standard_stream(call->descriptor);
    uint64_t pipe = hs_inode_in_link(link, "pipe");
    bool is_writing = call->kind == HS_CALL_WRITE;
    if (!pipe || !stream ||
        !hs_has_pipe_end(look->process->pid, link, !is_writing, hs_now() + SEARCH_TIME))
        return NULL;
    resource->awaits_input = !is_writing;
    if (!is_writing)
        return hs_arena_format(&look->dump->arena,
                               "waits for its %s, a pipe that this JVM keeps open", stream);
    if (is_being_read(look->dump, pipe) || !is_left_blocked(process))
        return NULL;
    resource->is_abandoned = true;
    return hs_arena_format(&look->dump->arena,
                           "is blocked writing to its %s, a full pipe that this JVM does not read",
                           stream);
}

/* NULL unless it reads from a connection that it has made, in the JVM's network namespace. */
static const char *describe_socket_wait(hs_kernel_look *look, const char *link,
                                        hs_resource *resource)
{
    uint64_t inode = hs_inode_in_link(link, "socket");
    const hs_socket *socket = inode ? hs_socket_of(hs_sockets_of(look), inode) : NULL;
    hs_traffic traffic;
    if (!socket || !socket->remote.port || hs_listener_of(&look->sockets, socket) ||
        !hs_read_traffic(&look->sockets, socket, &traffic))
        return NULL;
    if (resource->kind == HS_CHILD && hs_has_sent_last(hs_last_sender(&traffic))) {
        resource->silence = hs_silence_of(&traffic);
        resource->last_sender = hs_last_sender(&traffic);
    }
    return hs_arena_format(&look->dump->arena, "is reading from %s",
                           hs_name_socket_end(&look->arena, socket->family, &socket->remote));
}

static const char *describe_state(hs_kernel_look *look, const hs_process *process,
                                  hs_resource *resource, int generation)
{
    hs_arena *arena = &look->dump->arena;
    char state = process->status.state;
    if (state != 'S' && state != 'D')
        return state == 'R' ? "is running" : "is stopped";
    hs_system_call call;
    hs_read_system_call(process, process->pid, &call);
    const char *found = call.kind == HS_CALL_READ || call.kind == HS_CALL_WRITE
                            ? describe_pipe_wait(look, process, &call, resource)
                            : NULL;
    hs_pids children = call.kind == HS_CALL_WAIT && generation < GENERATION_LIMIT
                           ? hs_list_children(process, &look->arena)
                           : (hs_pids){0};
    for (size_t i = 0; i < children.count && i < GENERATION_LIMIT && !resource->is_abandoned; i++) {
        hs_process child;
        if (hs_succeeded(hs_process_open(children.items[i], &child)))
            found = hs_arena_format(arena, "waits for its child %d (%s), which %s", child.pid,
                                    child.status.name,
                                    describe_state(look, &child, resource, generation + 1));
        hs_process_close(&child);
    }
    if (found)
        return found;
    const char *link = hs_read_descriptor(process, call.descriptor, &look->arena);
    if (call.kind == HS_CALL_READ && (found = describe_socket_wait(look, link, resource)))
        return found;
    if (link || *call.path)
        return hs_arena_format(arena, "is blocked on %s", link ? link : call.path);
    return state == 'D' ? "waits for a disk" : "is asleep";
}

void hs_describe_other_process(hs_kernel_look *look, pid_t pid, hs_resource *resource)
{
    if (pid <= 0)
        return;
    hs_process process;
    resource->pid = pid;
    if (hs_succeeded(hs_process_open(pid, &process))) {
        resource->program = hs_arena_string(&look->dump->arena, process.status.name);
        resource->state = describe_state(look, &process, resource, 0);
    }
    hs_process_close(&process);
}
