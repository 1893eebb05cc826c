#include "access/debugd/rmi.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

/* sun.rmi.transport.TransportConstants: ProtocolAck, Call, Return and NormalReturn. */
enum { ACKNOWLEDGED = 0x4e, CALL = 0x50, RETURN = 0x51, RETURNED_NORMALLY = 1 };

static bool fail_with(hs_rmi *rmi, int number)
{
    rmi->failure = number;
    return false;
}

static bool receive(void *context, void *data, size_t size)
{
    hs_rmi *rmi = context;
    for (size_t done = 0; done < size;) {
        if (rmi->start == rmi->end) {
            if (!hs_await_socket(rmi->fd, POLLIN, rmi->deadline))
                return fail_with(rmi, ETIMEDOUT);
            ssize_t got = recv(rmi->fd, rmi->input, sizeof rmi->input, 0);
            if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
                return fail_with(rmi, ECONNRESET);
            rmi->start = 0;
            rmi->end = got < 0 ? 0 : (size_t)got;
        }
        size_t step = size - done < rmi->end - rmi->start ? size - done : rmi->end - rmi->start;
        memcpy((char *)data + done, rmi->input + rmi->start, step);
        rmi->start += step;
        done += step;
    }
    return true;
}

static bool flush(hs_rmi *rmi)
{
    rmi->deadline = hs_now() + rmi->timeout;
    for (size_t sent = 0; sent < rmi->calls.length;) {
        ssize_t step =
            send(rmi->fd, rmi->calls.data + sent, rmi->calls.length - sent, MSG_NOSIGNAL);
        if (step >= 0)
            sent += (size_t)step;
        else if (errno != EAGAIN && errno != EINTR)
            return fail_with(rmi, ECONNRESET);
        else if (!hs_await_socket(rmi->fd, POLLOUT, rmi->deadline))
            return fail_with(rmi, ETIMEDOUT);
    }
    hs_buffer_truncate(&rmi->calls, 0);
    return true;
}

hs_error *hs_rmi_malformed(const hs_rmi *rmi)
{
    if (rmi->failure == ETIMEDOUT)
        return hs_fail(
            HS_ERROR_TIMEOUT,
            "It may be hung, or no debug server. Allow more time" HS_REMEDY_END_MORE_TIME ".",
            "%s did not answer within %.3g s", rmi->endpoint.text, hs_seconds(rmi->timeout));
    if (rmi->failure)
        return hs_fail(HS_ERROR_PROTOCOL, "Look at the server's output, and start it again.",
                       "the server at %s closed the connection in the middle of its reply",
                       rmi->endpoint.text);
    return hs_fail(HS_ERROR_PROTOCOL, "Is it jsadebugd or `jhsdb debugd`?",
                   "the server at %s sent a reply that is not understood", rmi->endpoint.text);
}

hs_error *hs_rmi_connect(hs_rmi *rmi, const hs_endpoint *endpoint)
{
    /* It ends with our own host and port, which the server ignores. The newlines in that host make
     * a server of lines, such as HTTP, answer rather than wait. */
    static const char greeting[] = "JRMI\0\2K\0\4\r\n\r\n\0\0\0\0";
    hs_close(&rmi->fd);
    rmi->endpoint = *endpoint;
    rmi->start = rmi->end = 0;
    rmi->failure = 0;
    HS_TRY(hs_connect(&rmi->endpoint, hs_now() + rmi->timeout, &rmi->fd));
    hs_buffer_truncate(&rmi->calls, 0);
    hs_buffer_add(&rmi->calls, greeting, sizeof greeting - 1);
    /* The server says how it sees us: a host name and a port. */
    uint8_t answer[UINT8_MAX + 4];
    if (flush(rmi) && receive(rmi, answer, 2) && answer[0] == ACKNOWLEDGED && answer[1] == 0 &&
        receive(rmi, answer, 1) && receive(rmi, answer, answer[0] + 4U))
        return NULL;
    if (rmi->failure == ETIMEDOUT)
        return hs_rmi_malformed(rmi);
    return hs_fail(HS_ERROR_NOT_RMI, "Check the port.",
                   "%s speaks another protocol: it is no debug server", rmi->endpoint.text);
}

void hs_rmi_close(hs_rmi *rmi)
{
    hs_close(&rmi->fd);
    hs_buffer_free(&rmi->calls);
    hs_serialized_free(&rmi->reply);
}

void hs_rmi_call(hs_rmi *rmi, int32_t operation, uint64_t hash, const void *primitives, size_t size)
{
    uint8_t method[12];
    uint8_t start[] = {CALL, [5] = HS_TAG_BLOCK,
                       (uint8_t)(HS_RMI_OBJECT_SIZE + sizeof method + size)};
    hs_put_big_endian(start + 1, 4, HS_STREAM_MAGIC);
    hs_put_big_endian(method, 4, (uint32_t)operation);
    hs_put_big_endian(method + 4, 8, hash);
    hs_buffer_add(&rmi->calls, start, sizeof start);
    hs_buffer_add(&rmi->calls, rmi->object, sizeof rmi->object);
    hs_buffer_add(&rmi->calls, method, sizeof method);
    if (size)
        hs_buffer_add(&rmi->calls, primitives, size);
}

void hs_rmi_add_string(hs_rmi *rmi, const char *text)
{
    uint8_t start[3] = {HS_TAG_STRING};
    hs_put_big_endian(start + 1, 2, strlen(text));
    hs_buffer_add(&rmi->calls, start, sizeof start);
    hs_buffer_add_string(&rmi->calls, text);
}

hs_error *hs_rmi_answer(hs_rmi *rmi, bool returns_object)
{
    hs_byte_source source = {receive, rmi};
    uint8_t kind;
    if (rmi->calls.failed)
        return hs_out_of_memory();
    if (!flush(rmi) || !receive(rmi, &kind, 1) || kind != RETURN ||
        !hs_read_serialized_start(source, &rmi->reply) ||
        rmi->reply.blocks.length < HS_RMI_REPLY_HEADER)
        return hs_rmi_malformed(rmi);
    rmi->has_thrown = rmi->reply.blocks.data[0] != RETURNED_NORMALLY;
    if ((returns_object || rmi->has_thrown) && !hs_read_serialized_object(source, &rmi->reply))
        return hs_rmi_malformed(rmi);
    return NULL;
}
