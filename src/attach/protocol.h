/* Requests and replies of Dynamic Attach, versions 1 and 2. */
#ifndef HS_ATTACH_PROTOCOL_H
#define HS_ATTACH_PROTOCOL_H

#include "attach/peer.h"

typedef struct {
    const char *name;
    const char *arguments[3]; /* NULL is empty */
} hs_request;

/* Streams the body of a successful reply to `sink`. The body of any other becomes an error of
 * code HS_ERROR_COMMAND_FAILED. */
hs_error *hs_attach_request(hs_peer *peer, const hs_request *request, hs_sink sink);
/* Fails if the JVM's protocol would cut the argument short. */
hs_error *hs_attach_check_length(hs_peer *peer, size_t length);
/* Reads a reply from any socket. */
hs_error *hs_attach_read_reply(hs_peer *peer, int connection, hs_sink sink);

hs_error *hs_attach_thread_dump(hs_peer *peer, unsigned flags, hs_sink sink);
/* As hs_jvm_properties. It starts its own clock. */
hs_error *hs_attach_properties(hs_peer *peer, hs_property_set set, hs_property_visitor *visit,
                               void *context);

#endif
