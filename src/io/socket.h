/* Reaching a TCP server, within a deadline. */
#ifndef HS_IO_SOCKET_H
#define HS_IO_SOCKET_H

#include "io/endpoint.h"

/* Gives a non-blocking socket. */
hs_error *hs_connect(const hs_endpoint *endpoint, int64_t deadline, int *connection);
/* False once the deadline has passed. */
bool hs_await_socket(int connection, short event, int64_t deadline);

#endif
