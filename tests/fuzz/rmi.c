/* A debug server's side of the talk. The linker puts these in place of the network. */
#include "fuzz.h"
#include "io/socket.h"

#define NEXT_CONNECTION "-- next connection --"

static const uint8_t *rest, *end;

hs_error *__wrap_hs_connect(const hs_endpoint *endpoint, int64_t deadline, int *fd);
ssize_t __wrap_send(int fd, const void *data, size_t size, int flags);
ssize_t __real_send(int fd, const void *data, size_t size, int flags);

hs_error *__wrap_hs_connect(const hs_endpoint *endpoint, int64_t deadline, int *fd)
{
    (void)endpoint, (void)deadline;
    const uint8_t *mark =
        memmem(rest, (size_t)(end - rest), NEXT_CONNECTION, strlen(NEXT_CONNECTION));
    *fd = fuzz_socket(rest, (size_t)((mark ? mark : end) - rest));
    rest = mark ? mark + strlen(NEXT_CONNECTION) : end;
    return NULL;
}

/* Only the client passes flags, and nobody listens to it. */
ssize_t __wrap_send(int fd, const void *data, size_t size, int flags)
{
    return flags ? (ssize_t)size : __real_send(fd, data, size, flags);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rest = data;
    end = data + size;
    hs_dump *dump = NULL;
    hs_error *error = hs_remote_dump("127.0.0.1:1", 1, 0, &dump);
    fuzz_outcome(error, dump);
    return 0;
}
