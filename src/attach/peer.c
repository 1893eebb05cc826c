#include "attach/peer.h"

#include "base/clock.h"
#include "proc/as_user.h"
#include "proc/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

hs_error *hs_peer_open(pid_t pid, hs_vm_probe *probe, hs_peer *peer)
{
    *peer = (hs_peer){.probe = probe, .root = -1, .tmp = -1, .other_tmp = -1};
    return hs_process_open(pid, &peer->process);
}

void hs_peer_close(hs_peer *peer)
{
    hs_close(&peer->tmp);
    hs_close(&peer->other_tmp);
    hs_close(&peer->root);
    hs_process_close(&peer->process);
}

hs_peer *hs_peer_start_clock(hs_peer *peer, int64_t usual)
{
    peer->timeout = peer->chosen_timeout ? peer->chosen_timeout : usual;
    peer->deadline = hs_now() + peer->timeout;
    return peer;
}

static hs_error *wrong_user(const hs_process *process)
{
    const hs_status *status = &process->status;
    return hs_advise(hs_fail(HS_ERROR_PERMISSION, NULL,
                             "permission denied: process %d belongs to user %u and group %u, and "
                             "this is user %u and group %u",
                             process->pid, status->uid, status->gid, geteuid(), getegid()),
                     "Run as root, or as that user: sudo -u '#%u' -g '#%u' hotstack ...",
                     status->uid, status->gid);
}

hs_error *hs_peer_enter(hs_peer *peer)
{
    const hs_process *process = &peer->process;
    if (!process->status.inner_id)
        return hs_fail(HS_ERROR_ATTACH_UNAVAILABLE,
                       HS_HINT_READ_FROM_OUTSIDE ", or run hotstack within its container.",
                       "cannot tell which id process %d has in its container: this kernel does not "
                       "list it (NSpid), and the container has no /proc of its own to find it in",
                       process->pid);
    if (peer->tmp >= 0)
        return NULL;
    if (geteuid() != 0 && (geteuid() != process->status.uid || getegid() != process->status.gid))
        return wrong_user(process);
    if (peer->root < 0 && (peer->root = hs_process_root(process)) < 0)
        return hs_fail_errno(errno, "Run as root, with CAP_SYS_PTRACE.",
                             "cannot reach the files of process %d (user %u)", process->pid,
                             process->status.uid);
    if ((peer->tmp = hs_resolve_in_root(peer->root, "/tmp")) < 0)
        return hs_fail(HS_ERROR_ATTACH_UNAVAILABLE,
                       HS_HINT_READ_FROM_OUTSIDE ", or give it a writable /tmp.",
                       "process %d has no /tmp to hold its attach socket", process->pid);
    return NULL;
}

hs_error *hs_peer_locate_socket(hs_peer *peer, const hs_identity *identity)
{
    HS_TRY(hs_peer_enter(peer));
    if (identity->other_tmp[0] != '/' || peer->other_tmp >= 0 ||
        (peer->other_tmp = hs_resolve_in_root(peer->root, identity->other_tmp)) >= 0)
        return NULL;
    return hs_fail(HS_ERROR_ATTACH_UNAVAILABLE, HS_HINT_READ_FROM_OUTSIDE ".",
                   "process %d has no %s to hold its attach socket", peer->process.pid,
                   identity->other_tmp);
}

static hs_error *foreign_socket(const hs_process *process, const char *what)
{
    return hs_fail(HS_ERROR_ATTACH_UNAVAILABLE,
                   "Remove that file, or read the JVM from outside" HS_REMEDY_END_READ_FROM_OUTSIDE
                   ".",
                   "/tmp/.java_pid%d is not the attach socket of process %d: it %s",
                   process->status.inner_id, process->pid, what);
}

static hs_error *open_socket_file(hs_peer *peer, int *handle)
{
    const hs_process *process = &peer->process;
    char name[32];
    snprintf(name, sizeof name, ".java_pid%d", process->status.inner_id);
    HS_TRY(hs_peer_enter(peer));
    *handle = openat(hs_peer_socket_directory(peer), name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (*handle < 0 && errno == EACCES)
        *handle =
            hs_open_as_user(process, hs_peer_socket_directory(peer), name, O_PATH | O_NOFOLLOW, 0);
    if (*handle < 0 && errno == ENOENT)
        return NULL;
    struct stat status;
    if (*handle < 0 || fstat(*handle, &status) != 0)
        return hs_fail_errno(errno, "Run as the user of that process, or as root.",
                             "cannot look at /tmp/%s of process %d", name, process->pid);
    if (!S_ISSOCK(status.st_mode))
        return foreign_socket(process, S_ISLNK(status.st_mode) ? "is a link" : "is no socket");
    if (status.st_uid != process->status.uid)
        return foreign_socket(process, "belongs to another user");
    return NULL;
}

hs_error *hs_peer_find_socket(hs_peer *peer, hs_socket_state *state)
{
    HS_AUTO_FD int handle = -1;
    HS_TRY(open_socket_file(peer, &handle));
    *state = handle < 0 ? HS_SOCKET_MISSING : HS_SOCKET_PRESENT;
    return NULL;
}

typedef struct {
    int socket;
    struct sockaddr_un address;
} dial_request;

static int dial(const void *argument)
{
    const dial_request *request = argument;
    return connect(request->socket, (const struct sockaddr *)&request->address,
                   sizeof request->address);
}

hs_error *hs_peer_connect(hs_peer *peer, hs_socket_state *state, int *connection)
{
    const hs_process *process = &peer->process;
    HS_AUTO_FD int handle = -1;
    *state = HS_SOCKET_MISSING;
    HS_TRY(open_socket_file(peer, &handle));
    if (handle < 0)
        return NULL;

    HS_AUTO_FD int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return hs_fail_errno(errno, NULL, "cannot create a socket");
    dial_request request = {fd, {.sun_family = AF_UNIX}};
    hs_fd_path path = hs_path_of(handle);
    snprintf(request.address.sun_path, sizeof request.address.sun_path, "%s", path.text);
    /* The JVM admits its own user and group; JDK 8 and user namespaces turn root away. */
    while (hs_as_user(process, dial, &request) != 0) {
        if (errno == ECONNREFUSED) {
            *state = HS_SOCKET_STALE;
            return NULL;
        }
        if (errno == EACCES)
            return wrong_user(process);
        if (errno != EAGAIN)
            return hs_fail_errno(errno, NULL, "cannot connect to process %d", process->pid);
        if (hs_now() >= peer->deadline)
            return hs_peer_timed_out(peer, "accept a connection");
        hs_sleep(5 * HS_MILLISECOND);
    }

    struct ucred listener;
    socklen_t size = sizeof listener;
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &listener, &size) != 0 ||
        listener.pid != process->pid)
        return hs_add_hint(hs_advise(foreign_socket(process, "is served by another process"),
                                     "Two containers may share that /tmp. "),
                           "Read the JVM from outside" HS_REMEDY_END_READ_FROM_OUTSIDE ".");
    *state = HS_SOCKET_PRESENT;
    *connection = hs_take_fd(&fd);
    return NULL;
}

hs_error *hs_peer_timed_out(hs_peer *peer, const char *failed_to)
{
    HS_TRY(hs_process_refresh(&peer->process));
    HS_TRY(hs_process_check_running(&peer->process));
    return hs_fail(HS_ERROR_TIMEOUT,
                   "It may be hung, or short of a safepoint. " HS_HINT_READ_FROM_OUTSIDE
                   ", or " HS_HINT_MORE_TIME ".",
                   "process %d did not %s within %.3g s", peer->process.pid, failed_to,
                   hs_seconds(peer->timeout));
}
