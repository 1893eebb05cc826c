#include "attach/protocol.h"

#include "attach/held_signals.h"
#include "attach/properties_text.h"
#include "attach/trigger.h"
#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define V1_ARGUMENT_LIMIT ((size_t)1024)
#define V2_ARGUMENT_LIMIT (((size_t)256 << 10) - 4096) /* the rest is for the other fields */
#define STATUS_LIMIT 16
#define FAILURE_TEXT_LIMIT ((size_t)1500)
#define SHORT_REPLY ((uint64_t)32 << 10)
#define REPLY_LIMIT ((uint64_t)16 << 30)
#define CHECK_INTERVAL (100 * HS_MILLISECOND)

/* Only time spent waiting for the JVM counts against the deadline, not the time in the sink. */
static hs_error *await(hs_peer *peer, int connection, short event)
{
    for (;;) {
        int64_t left = peer->deadline - hs_now();
        if (left <= 0)
            return hs_peer_timed_out(peer, "answer");
        struct timespec wait = hs_timespec(left < CHECK_INTERVAL ? left : CHECK_INTERVAL);
        if (ppoll(&(struct pollfd){.fd = connection, .events = event}, 1, &wait, NULL) > 0)
            return NULL;
        if (peer->mask_before && hs_is_interrupted(peer->mask_before))
            return hs_fail(HS_ERROR_INTERRUPTED, NULL, "interrupted");
        /* The cgroup freezer does not show in the state that is checked before connecting. */
        if (hs_process_is_frozen(&peer->process))
            return hs_process_check_running(&peer->process);
    }
}

static hs_error *hung_up(hs_peer *peer)
{
    hs_sleep(20 * HS_MILLISECOND); /* a dying process closes its sockets first */
    HS_TRY(hs_process_refresh(&peer->process));
    return hs_fail(HS_ERROR_PROTOCOL,
                   "A JVM does that to a client of the wrong user or group: run as its user.",
                   "process %d closed the connection without an answer", peer->process.pid);
}

static hs_error *send_all(hs_peer *peer, int connection, const hs_buffer *message)
{
    peer->sent_at = hs_now();
    for (size_t sent = 0; sent < message->length;) {
        ssize_t step = send(connection, message->data + sent, message->length - sent, MSG_NOSIGNAL);
        if (step >= 0)
            sent += (size_t)step;
        else if (errno == EAGAIN || errno == EINTR)
            HS_TRY(await(peer, connection, POLLOUT));
        else
            return hung_up(peer);
    }
    return NULL;
}

typedef struct {
    char status[STATUS_LIMIT];
    size_t status_length;
    bool has_status;
    hs_buffer failure;
} reply;

static hs_error *take(hs_peer *peer, reply *seen, const char *data, size_t size, hs_sink sink)
{
    for (; size > 0 && !seen->has_status; data++, size--) {
        seen->has_status = *data == '\n' && seen->status_length > 0;
        if (seen->has_status)
            continue;
        if (seen->status_length + 1 == STATUS_LIMIT || !*data || !strchr("-0123456789", *data))
            return hs_fail(HS_ERROR_PROTOCOL, HS_HINT_READ_FROM_OUTSIDE ".",
                           "the reply of process %d does not start with a status",
                           peer->process.pid);
        seen->status[seen->status_length++] = *data;
    }
    if (hs_equal(seen->status, "0"))
        return hs_sink_write(sink, data, size);
    size_t room = FAILURE_TEXT_LIMIT - seen->failure.length;
    hs_buffer_add(&seen->failure, data, size < room ? size : room);
    return NULL;
}

/* A reply has no length. A short one is written at once, so only a long one can be cut. */
static hs_error *check_end(const hs_peer *peer, uint64_t length)
{
    return length > SHORT_REPLY && hs_process_is_exiting(&peer->process)
               ? hs_fail(HS_ERROR_NO_PROCESS, NULL,
                         "process %d has exited, and its answer may break off", peer->process.pid)
               : NULL;
}

static hs_error *receive(hs_peer *peer, int connection, reply *seen, hs_sink sink)
{
    char block[65536];
    for (uint64_t total = 0; total < REPLY_LIMIT;) {
        ssize_t got = recv(connection, block, sizeof block, MSG_DONTWAIT);
        if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
            HS_TRY(await(peer, connection, POLLIN));
            continue;
        }
        if (got <= 0)
            return seen->has_status ? check_end(peer, total) : hung_up(peer);
        int64_t start = hs_now();
        HS_TRY(take(peer, seen, block, (size_t)got, sink));
        /* An answer that has begun gets a full allowance to finish in. */
        peer->deadline = total ? peer->deadline + hs_now() - start : hs_now() + peer->timeout;
        total += (uint64_t)got;
    }
    return hs_fail(HS_ERROR_PROTOCOL, NULL, "the reply of process %d is longer than 16 GiB",
                   peer->process.pid);
}

hs_error *hs_attach_read_reply(hs_peer *peer, int connection, hs_sink sink)
{
    reply seen = {0};
    hs_error *error = receive(peer, connection, &seen, sink);
    if (!error && !hs_equal(seen.status, "0")) {
        hs_buffer *text = &seen.failure;
        while (text->length && text->data[text->length - 1] == '\n')
            hs_buffer_truncate(text, text->length - 1);
        error =
            hs_fail(HS_ERROR_COMMAND_FAILED, NULL, "process %d answered with status %s%s%s",
                    peer->process.pid, seen.status, text->length ? ": " : "", hs_buffer_text(text));
    }
    hs_buffer_free(&seen.failure);
    return error;
}

static void encode(const hs_peer *peer, const hs_request *request, hs_buffer *message)
{
    HS_AUTO_BUFFER hs_buffer body = {0};
    /* A streaming JVM writes from inside its safepoint, where a slow reader would keep it, and
     * reports success before it has run the command. */
    hs_buffer_format(&body, "%s%s%c", request->name, peer->can_stream ? " streaming=0" : "", 0);
    for (size_t i = 0; i < HS_COUNT(request->arguments); i++)
        hs_buffer_format(&body, "%s%c", request->arguments[i] ? request->arguments[i] : "", 0);
    if (peer->version >= 2)
        hs_buffer_format(message, "2%c%zu%c", 0, body.length, 0);
    else
        hs_buffer_format(message, "1%c", 0);
    hs_buffer_add(message, body.data, body.length);
    message->failed |= body.failed;
}

static hs_error *exchange(hs_peer *peer, const hs_request *request, hs_sink sink)
{
    HS_AUTO_BUFFER hs_buffer message = {0};
    encode(peer, request, &message);
    if (message.failed)
        return hs_out_of_memory();
    HS_AUTO_FD int connection = -1;
    HS_TRY(hs_attach_connect(peer, &connection));
    HS_TRY(send_all(peer, connection, &message));
    return hs_attach_read_reply(peer, connection, sink);
}

static hs_error *negotiate(hs_peer *peer)
{
    if (peer->version)
        return NULL;
    HS_AUTO_BUFFER hs_buffer answer = {0};
    int64_t deadline = peer->deadline;
    hs_error *error =
        exchange(peer, &(hs_request){"getversion", {"options"}}, hs_buffer_sink(&answer));
    peer->deadline = deadline;
    if (error && hs_error_get_code(error) != HS_ERROR_COMMAND_FAILED)
        return error;
    hs_error_free(error);
    peer->version = strtol(hs_buffer_text(&answer), NULL, 10) >= 2 ? 2 : 1;
    peer->can_stream = peer->version == 2 && strstr(hs_buffer_text(&answer), "streaming");
    return NULL;
}

hs_error *hs_attach_check_length(hs_peer *peer, size_t length)
{
    HS_TRY(negotiate(peer));
    size_t limit = peer->version >= 2 ? V2_ARGUMENT_LIMIT : V1_ARGUMENT_LIMIT;
    if (length <= limit)
        return NULL;
    return hs_fail(HS_ERROR_ARGUMENT, "Shorten it, or pass the long part in a file.",
                   "an argument of %zu bytes is too long: the attach protocol of process %d "
                   "takes %zu",
                   length, peer->process.pid, limit);
}

hs_error *hs_attach_request(hs_peer *peer, const hs_request *request, hs_sink sink)
{
    for (size_t i = 0; i < HS_COUNT(request->arguments); i++)
        HS_TRY(hs_attach_check_length(peer,
                                      request->arguments[i] ? strlen(request->arguments[i]) : 0));
    return exchange(peer, request, sink);
}

/* Passes a dump on, keeping its end: the reply has no length, so only that shows it is whole. */
typedef struct {
    hs_sink sink;
    char tail[2];
} dump_watch;

static int watch_dump(void *context, const char *data, size_t size)
{
    dump_watch *watch = context;
    watch->tail[0] = *(size > 1 ? &data[size - 2] : &watch->tail[1]);
    watch->tail[1] = data[size - 1];
    return watch->sink.write(watch->sink.context, data, size);
}

static hs_error *request_dump(hs_peer *peer, unsigned flags, hs_sink sink)
{
    if ((flags & HS_DUMP_LOCKS) && (flags & HS_DUMP_EXTENDED)) {
        /* JDK 8's threaddump would silently drop -l beside -e; this command refuses instead. */
        hs_error *error =
            hs_attach_request(peer, &(hs_request){"jcmd", {"Thread.print -l -e"}}, sink);
        if (!error || hs_error_get_code(error) != HS_ERROR_COMMAND_FAILED)
            return error;
        hs_error_free(error);
    }
    const char *option = flags & HS_DUMP_EXTENDED ? "-e" : "";
    if (flags & HS_DUMP_LOCKS)
        option = "-l";
    return hs_attach_request(peer, &(hs_request){"threaddump", {option}}, sink);
}

hs_error *hs_attach_thread_dump(hs_peer *peer, unsigned flags, hs_sink sink)
{
    dump_watch watch = {.sink = sink};
    HS_TRY(request_dump(peer, flags, (hs_sink){watch_dump, &watch}));
    if (watch.tail[0] == '\n' && watch.tail[1] == '\n')
        return NULL;
    return hs_fail(
        HS_ERROR_PROTOCOL,
        "It may have exited. If not, read it from outside" HS_REMEDY_END_READ_FROM_OUTSIDE ".",
        "the dump of process %d breaks off", peer->process.pid);
}

hs_error *hs_attach_properties(hs_peer *peer, hs_property_set set, hs_property_visitor *visit,
                               void *context)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_request request = {.name = set == HS_AGENT_PROPERTIES ? "agentProperties" : "properties"};
    hs_peer_start_clock(peer, HS_ANSWER_TIMEOUT);
    HS_TRY(hs_attach_request(peer, &request, hs_buffer_sink(&text)));
    return hs_visit_properties(text.data, visit, context);
}
