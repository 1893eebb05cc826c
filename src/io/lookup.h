/* The addresses of a host, within a deadline. */
#ifndef HS_IO_LOOKUP_H
#define HS_IO_LOOKUP_H

#include "io/endpoint.h"

#include <netdb.h>

/* The caller gives `*addresses` to freeaddrinfo. */
hs_error *hs_look_up(const hs_endpoint *endpoint, int64_t deadline, struct addrinfo **addresses);

#endif
