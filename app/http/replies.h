/* The answers of the server. Each ends its request. */
#ifndef HTTP_REPLIES_H
#define HTTP_REPLIES_H

#include "base/error.h"

#include <event2/buffer.h>
#include <event2/http.h>

enum {
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_GONE = 410,
    HTTP_TOO_MANY = 429,
    HTTP_BAD_GATEWAY = 502
};

void serve_add_header(struct evhttp_request *request, const char *name, const char *value);
/* Sends what is in the request's output buffer. */
void serve_reply(struct evhttp_request *request, int status, bool is_json);
/* One line for the cause; perhaps a second for the next step. */
void serve_refuse(struct evhttp_request *request, int status, const char *format, ...) HS_PRINTF(3);

#endif
