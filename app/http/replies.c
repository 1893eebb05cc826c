#include "http/replies.h"

#include "http/serve.h"

#include <stdarg.h>

void serve_add_header(struct evhttp_request *request, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), name, value);
}

void serve_reply(struct evhttp_request *request, int status, bool is_json)
{
    serve_add_header(request, "Server", SERVE_NAME);
    serve_add_header(request, "Content-Type",
                     is_json ? "application/json" : "text/plain; charset=utf-8");
    serve_add_header(request, "X-Content-Type-Options", "nosniff");
    serve_add_header(request, "Cross-Origin-Resource-Policy", "same-origin");
    serve_add_header(request, "Cache-Control", "no-store");
    serve_add_header(request, "Connection", "close");
    evhttp_send_reply(request, status, status == HTTP_TOO_MANY ? "Too Many Requests" : NULL, NULL);
}

void serve_refuse(struct evhttp_request *request, int status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    evbuffer_add_vprintf(evhttp_request_get_output_buffer(request), format, values);
    va_end(values);
    evbuffer_add(evhttp_request_get_output_buffer(request), "\n", 1);
    serve_reply(request, status, false);
}
