/* One GET request, with or without TLS. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include "io/socket.h"

#include <event2/buffer.h>
#include <event2/keyvalq_struct.h>

typedef struct {
    hs_endpoint endpoint;
    bool uses_tls;
    const char *authorities, *token;
    int64_t timeout, deadline;
} serve_exchange;

/* Zero-initialise. */
typedef struct {
    int status;
    struct evkeyvalq headers;
    struct evbuffer *body;
} serve_answer;

/* A peer that does not answer in HTTP gives HS_ERROR_NOT_RMI. Free the answer whatever the outcome.
 */
hs_error *serve_get(const serve_exchange *exchange, const char *target, serve_answer *answer);
void serve_answer_free(serve_answer *answer);
hs_error *serve_not_ours(const hs_endpoint *endpoint);

#endif
