#include "http/client.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "http/exchange.h"
#include "http/replies.h"
#include "http/serve.h"
#include "http/switches.h"

#include <event2/keyvalq_struct.h>
#include <stdlib.h>

#define DEFAULT_TIMEOUT (60 * HS_SECOND)
#define EXPLANATION_LIMIT 1000

bool serve_is_url(const char *address)
{
    return hs_after(address, "http://") || hs_after(address, "https://");
}

static bool is_ours(const serve_answer *answer)
{
    const char *name = evhttp_find_header(&answer->headers, "Server");
    return evhttp_find_header(&answer->headers, SERVE_COMPLETE_HEADER) ||
           (name && hs_equal(name, SERVE_NAME));
}

/* Without a URL, a request that carries no token finds out whether the server wants TLS. */
static hs_error *choose_scheme(serve_exchange *exchange, const char *token)
{
    serve_answer answer = {0};
    HS_AUTO_ERROR hs_error *error = serve_get(exchange, "/v1/jvms", &answer);
    bool is_plain = answer.status, is_known = is_plain && is_ours(&answer);
    serve_answer_free(&answer);
    if (error && hs_error_get_code(error) != HS_ERROR_NOT_RMI)
        return hs_error_take(&error);
    exchange->uses_tls = !is_plain;
    if (is_plain && !is_known)
        return serve_not_ours(&exchange->endpoint);
    if (is_plain && token && !hs_is_loopback(exchange->endpoint.host))
        return hs_advise(hs_fail(HS_ERROR_PERMISSION, NULL,
                                 "%s does not use TLS, so the token was not sent",
                                 exchange->endpoint.text),
                         "To send it in the clear, ask for http://%s.", exchange->endpoint.text);
    return NULL;
}

static void add_target(const serve_fetch_request *request, const hs_endpoint *endpoint,
                       hs_buffer *target)
{
    const char *routed = hs_after(endpoint->name, "v1/jvms/");
    const char *id = *endpoint->id ? endpoint->id : endpoint->name;
    if (routed)
        id = routed;
    size_t length = hs_equal(id, "v1/jvms") ? 0 : strcspn(id, "/?");
    HS_AUTO_FREE char *encoded = evhttp_uriencode(id, (ev_ssize_t)length, false);
    hs_buffer_format(target, "/v1/jvms/%s/dump?format=%s",
                     encoded && *encoded ? encoded : SERVE_ONLY_JVM,
                     request->format == HS_FORMAT_JSON ? "json" : "text");
    for (const serve_switch *known = serve_switches; known->name; known++)
        if (request->flags & known->flag)
            hs_buffer_format(target, "&%s=1", known->name);
    if (request->max_pause > 0)
        hs_buffer_format(target, "&max-pause=%f", request->max_pause);
    const char *query = strchr(endpoint->name, '?');
    if (query && query[1])
        hs_buffer_format(target, "&%s", query + 1);
}

static hs_error *refused(const hs_endpoint *endpoint, serve_answer *answer)
{
    char text[EXPLANATION_LIMIT] = "", *rest = text;
    evbuffer_remove(answer->body, text, sizeof text - 1);
    const char *cause = strsep(&rest, "\n"), *hint = rest ? strsep(&rest, "\n") : NULL;
    hs_error_code code =
        answer->status == HTTP_UNAUTHORIZED ? HS_ERROR_PERMISSION : HS_ERROR_COMMAND_FAILED;
    return hs_advise(hs_fail(code, NULL, "the server at %s answered %d: %s", endpoint->text,
                             answer->status, cause),
                     "%s", hint ? hint : "");
}

static hs_error *deliver(const serve_fetch_request *request, const hs_endpoint *endpoint,
                         serve_answer *answer, hs_sink sink, bool *is_complete)
{
    const char *completeness = evhttp_find_header(&answer->headers, SERVE_COMPLETE_HEADER);
    if (answer->status == HTTP_OK ? !completeness
                                  : !is_ours(answer) && answer->status < HTTP_INTERNAL &&
                                        answer->status != HTTP_UNAUTHORIZED)
        return serve_not_ours(endpoint);
    if (answer->status != HTTP_OK)
        return refused(endpoint, answer);
    char block[32768];
    for (int got; (got = evbuffer_remove(answer->body, block, sizeof block)) > 0;)
        HS_TRY(hs_sink_write(sink, block, (size_t)got));
    for (const struct evkeyval *header = answer->headers.tqh_first; header;
         header = header->next.tqe_next) {
        HS_AUTO_FREE char *note = strcasecmp(header->key, SERVE_NOTE_HEADER) == 0
                                      ? evhttp_uridecode(header->value, false, NULL)
                                      : NULL;
        if (note && request->note)
            request->note(note);
    }
    *is_complete = completeness && hs_equal(completeness, "true");
    return NULL;
}

hs_error *serve_fetch_dump(const serve_fetch_request *request, hs_sink sink, bool *is_complete)
{
    const char *secure = hs_after(request->address, "https://"),
               *plain = hs_after(request->address, "http://");
    serve_exchange exchange = {.uses_tls = secure || (!plain && request->authorities),
                               .authorities = request->authorities,
                               .timeout = request->timeout > 0 ? hs_timeout(request->timeout)
                                                               : DEFAULT_TIMEOUT};
    exchange.deadline = hs_now() + exchange.timeout;
    if (secure)
        HS_TRY(hs_parse_endpoint(secure, 443, &exchange.endpoint));
    else if (plain)
        HS_TRY(hs_parse_endpoint(plain, 80, &exchange.endpoint));
    else
        HS_TRY(hs_parse_endpoint(request->address, HS_DEFAULT_PORT, &exchange.endpoint));
    if (!plain && !exchange.uses_tls)
        HS_TRY(choose_scheme(&exchange, request->token));
    HS_AUTO_BUFFER hs_buffer target = {0};
    add_target(request, &exchange.endpoint, &target);
    exchange.token = request->token;
    serve_answer answer = {0};
    hs_error *error = serve_get(&exchange, hs_buffer_text(&target), &answer);
    if (!error)
        error = deliver(request, &exchange.endpoint, &answer, sink, is_complete);
    serve_answer_free(&answer);
    return error;
}
