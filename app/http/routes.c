#include "http/routes.h"

#include "base/file.h"
#include "base/text.h"
#include "http/replies.h"
#include "http/switches.h"
#include "io/json_writer.h"
#include "io/socket.h"

#include <event2/keyvalq_struct.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdlib.h>

#define LEAST_MAX_PAUSE 1e-4

/* By their digests, so that not even the length shows in the time taken. */
static bool is_token(const char *given, const char *token)
{
    unsigned char left[SHA256_DIGEST_LENGTH], right[SHA256_DIGEST_LENGTH];
    return SHA256((const unsigned char *)given, strlen(given), left) &&
           SHA256((const unsigned char *)token, strlen(token), right) &&
           CRYPTO_memcmp(left, right, sizeof left) == 0;
}

/* A page can point a name of its own at loopback, but the Host header then has that name. */
static bool names_loopback(const char *host)
{
    hs_endpoint endpoint;
    return !host || (hs_succeeded(hs_parse_endpoint(host, 0, &endpoint)) && !*endpoint.id &&
                     !*endpoint.name && hs_is_loopback(endpoint.host));
}

static bool admit(const serve_offers *offers, struct evhttp_request *request)
{
    struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    const char *token = offers->settings->token,
               *site = evhttp_find_header(headers, "Sec-Fetch-Site");
    if (evhttp_find_header(headers, "Origin") || (site && !hs_equal(site, "none")) ||
        (!token && !names_loopback(evhttp_find_header(headers, "Host")))) {
        serve_refuse(request, HTTP_FORBIDDEN,
                     "requests that a web page may have made are refused\nAsk for localhost or a "
                     "loopback address, with no Origin header.");
        return false;
    }
    const char *given = evhttp_find_header(headers, "Authorization");
    if (token && !(given && strncasecmp(given, "Bearer ", 7) == 0 && is_token(given + 7, token))) {
        serve_add_header(request, "WWW-Authenticate", "Bearer");
        serve_refuse(
            request, HTTP_UNAUTHORIZED,
            "%s\nGive it with --token-file or HOTSTACK_TOKEN, or as Authorization: Bearer TOKEN.",
            given ? "wrong token" : "a token is required");
        return false;
    }
    return true;
}

/* Of a core, all but the id is null. */
static void write_offer(hs_json *json, const serve_offers *offers, const serve_offer *offer)
{
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "id", serve_id_of(offers, offer).text);
    hs_json_count(json, "pid", offer->jvm ? offer->pid : -1);
    hs_json_string(json, "version", offer->jvm ? offer->version : NULL);
    hs_json_string(json, "main_class", offer->jvm ? offer->main_class : NULL);
    hs_json_close(json, '}');
}

static void list_jvms(const serve_offers *offers, struct evhttp_request *request)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text};
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", 1);
    hs_json_open(&json, "jvms", '[');
    for (size_t i = 0; i < offers->count; i++)
        if (!offers->items[i]->has_exited)
            write_offer(&json, offers, offers->items[i]);
    hs_json_close(&json, ']');
    hs_json_close(&json, '}');
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n",
                        text.failed ? "null" : hs_buffer_text(&text));
    serve_reply(request, text.failed ? HTTP_INTERNAL : HTTP_OK, true);
}

static bool take_parameter(const char *key, const char *value, serve_dump_kind *kind)
{
    if (hs_equal(key, "format")) {
        kind->format = hs_equal(value, "json") ? HS_FORMAT_JSON : HS_FORMAT_TEXT;
        return hs_equal(value, "json") || hs_equal(value, "text");
    }
    if (kind->is_analysis && hs_equal(key, "stuck-after")) {
        char *end;
        kind->stuck_after = strtod(value, &end);
        return !*end && kind->stuck_after > 0;
    }
    if (hs_equal(key, "max-pause")) {
        char *end;
        kind->max_pause = strtod(value, &end) / 1000;
        return !*end && kind->max_pause >= LEAST_MAX_PAUSE;
    }
    bool is_on = hs_equal(value, "1") || hs_equal(value, "true");
    unsigned flag = kind->is_analysis && hs_equal(key, "values") ? HS_DUMP_VALUES : 0;
    for (const serve_switch *known = serve_switches; known->name; known++)
        flag = hs_equal(key, known->name) ? known->flag : flag;
    kind->flags |= is_on ? flag : 0;
    return flag && (is_on || hs_equal(value, "0") || hs_equal(value, "false"));
}

static bool parse_dump_kind(const char *query, serve_dump_kind *kind)
{
    struct evkeyvalq parameters;
    bool is_valid = evhttp_parse_query_str(query ? query : "", &parameters) == 0;
    for (const struct evkeyval *next = parameters.tqh_first; is_valid && next;
         next = next->next.tqe_next)
        is_valid = take_parameter(next->key, next->value, kind);
    evhttp_clear_headers(&parameters);
    return is_valid;
}

static void refuse_id(const serve_offers *offers, struct evhttp_request *request, const char *id)
{
    bool is_unnamed = hs_equal(id, SERVE_ONLY_JVM);
    const char *name = offers->settings->id;
    if (offers->finder && !serve_count_living(offers) &&
        (is_unnamed || (name && hs_equal(id, name)))) {
        serve_add_header(request, "Retry-After", "1");
        serve_refuse(request, HTTP_SERVUNAVAIL,
                     "no JVM that matches is running\nTry again in 1 s.");
        return;
    }
    HS_AUTO_BUFFER hs_buffer ids = {0};
    for (size_t i = 0; i < offers->count; i++)
        if (!offers->items[i]->has_exited)
            hs_buffer_format(&ids, " %s", serve_id_of(offers, offers->items[i]).text);
    serve_refuse(request, HTTP_NOTFOUND, "%s\nName one of these, as in ID@HOST:%s",
                 is_unnamed ? "several JVMs are offered" : "no JVM of that server id is offered",
                 hs_buffer_text(&ids));
}

static void ask_for_dump(serve_offers *offers, struct evhttp_request *request, const char *id,
                         bool is_analysis, const char *query)
{
    serve_dump_kind kind = {.format = is_analysis ? HS_FORMAT_JSON : HS_FORMAT_TEXT, is_analysis};
    if (!parse_dump_kind(query, &kind)) {
        serve_refuse(
            request, HTTP_BADREQUEST,
            "the query is not understood\nIt takes format=text|json, max-pause=MS, and 0 or 1 for "
            "locks, mixed, force, virtual, extended, locals and no-fallback.%s",
            is_analysis ? " Findings also take values, and stuck-after=SECONDS." : "");
        return;
    }
    if (kind.flags & (HS_DUMP_LOCALS | HS_DUMP_VALUES) && !offers->settings->offers_values) {
        serve_refuse(request, HTTP_FORBIDDEN,
                     "this server does not give the application's data\nLeave out %s, or "
                     "start the server with --values.",
                     kind.flags & HS_DUMP_LOCALS ? "--locals" : "values=1");
        return;
    }
    if (kind.flags & HS_DUMP_NO_FALLBACK &&
        (kind.max_pause > 0 || offers->settings->max_pause > 0)) {
        serve_refuse(
            request, HTTP_FORBIDDEN,
            "a JVM that is asked cannot be held to the limit on pauses\nLeave out --no-fallback.");
        return;
    }
    serve_offer *offer = serve_find_offer(offers, id);
    if (offer)
        serve_offer_enqueue(offer, request, kind);
    else
        refuse_id(offers, request, id);
}

void serve_route(serve_offers *offers, struct evhttp_request *request)
{
    if (!admit(offers, request))
        return;
    if (evhttp_request_get_command(request) != EVHTTP_REQ_GET) {
        serve_add_header(request, "Allow", "GET");
        serve_refuse(request, HTTP_BADMETHOD, "only GET is served");
        return;
    }
    const struct evhttp_uri *uri = evhttp_request_get_evhttp_uri(request);
    const char *path = evhttp_uri_get_path(uri), *rest = path ? hs_after(path, "/v1/jvms") : NULL;
    size_t length = rest && *rest == '/' ? strcspn(rest + 1, "/") : 0;
    HS_AUTO_BUFFER hs_buffer id = {0};
    bool is_analysis = length && hs_equal(rest + 1 + length, "/findings");
    if (is_analysis || (length && hs_equal(rest + 1 + length, "/dump")))
        hs_buffer_add(&id, rest + 1, length);
    serve_update_offers(offers, false);
    if (rest && (!*rest || hs_equal(rest, "/")))
        list_jvms(offers, request);
    else if (id.length)
        ask_for_dump(offers, request, id.data, is_analysis, evhttp_uri_get_query(uri));
    else
        serve_refuse(request, HTTP_NOTFOUND,
                     "there is no such route\nThe routes are /v1/jvms, /v1/jvms/ID/dump and "
                     "/v1/jvms/ID/findings.");
}
