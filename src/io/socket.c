#include "io/socket.h"

#include "base/clock.h"
#include "base/file.h"
#include "io/lookup.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>

bool hs_await_socket(int connection, short event, int64_t deadline)
{
    for (int64_t left; (left = deadline - hs_now()) > 0;) {
        struct timespec wait = hs_timespec(left);
        if (ppoll(&(struct pollfd){.fd = connection, .events = event}, 1, &wait, NULL) > 0)
            return true;
    }
    return false;
}

/* Returns 0 or an errno value. */
static int dial(const struct addrinfo *address, int64_t deadline, int *connection)
{
    HS_AUTO_FD int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || (connect(fd, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS))
        return errno;
    int number = ETIMEDOUT;
    if (hs_await_socket(fd, POLLOUT, deadline))
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &number, &(socklen_t){sizeof number});
    if (number)
        return number;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    *connection = hs_take_fd(&fd);
    return 0;
}

hs_error *hs_connect(const hs_endpoint *endpoint, int64_t deadline, int *connection)
{
    struct addrinfo *addresses = NULL;
    HS_TRY(hs_look_up(endpoint, deadline, &addresses));
    int number = 0;
    for (const struct addrinfo *next = addresses; next; next = next->ai_next)
        if (!(number =
                  dial(next, next->ai_next ? (hs_now() + deadline) / 2 : deadline, connection)))
            break;
    freeaddrinfo(addresses);
    if (!number)
        return NULL;
    char scratch[128];
    return hs_fail(
        HS_ERROR_UNREACHABLE,
        "Check the port, any firewall, and that `hotstack serve` or `jhsdb debugd` runs there.",
        "cannot connect to %s: %s", endpoint->text,
        number == ECONNREFUSED ? "connection refused"
                               : strerror_r(number, scratch, sizeof scratch));
}
