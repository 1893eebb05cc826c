/* The address of a server, as people write it. */
#ifndef HS_IO_ENDPOINT_H
#define HS_IO_ENDPOINT_H

#include "base/error.h"

/* The port of the JDK's debug server, and so of ours. */
#define HS_DEFAULT_PORT 1099

typedef struct {
    char id[128], host[256], name[128]; /* "" if absent */
    int port;
    char text[272]; /* host:port, for messages */
} hs_endpoint;

/* Parses [id@]host[:port][/name]. An IPv6 address stands in brackets. */
hs_error *hs_parse_endpoint(const char *text, int default_port, hs_endpoint *endpoint);
void hs_set_endpoint(hs_endpoint *endpoint, const char *host, int port);
/* For "localhost" and numeric addresses. */
bool hs_is_loopback(const char *host);

#endif
