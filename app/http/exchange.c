#include "http/exchange.h"

#include "base/clock.h"
#include "base/file.h"
#include "http/tls.h"

#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netdb.h>
#include <openssl/x509v3.h>

#define HEADER_LIMIT (256 << 10)
#define BODY_LIMIT (1 << 30)

typedef struct {
    struct event_base *loop;
    struct evhttp_connection *connection;
    SSL_CTX *tls;
    serve_answer *answer;
    long verify_result; /* X509_V_OK, or what is wrong with the certificate */
    bool has_begun, has_ended;
} transfer;

hs_error *serve_not_ours(const hs_endpoint *endpoint)
{
    return hs_fail(HS_ERROR_NOT_RMI, "Check the port, and http:// against https://.",
                   "%s speaks another protocol: it is neither a debug server nor hotstack's",
                   endpoint->text);
}

static int on_headers(struct evhttp_request *request, void *context)
{
    (void)request;
    ((transfer *)context)->has_begun = true;
    return 0;
}

static void on_answer(struct evhttp_request *request, void *context)
{
    transfer *self = context;
    self->has_ended = true;
    event_base_loopbreak(self->loop);
    if (!request || !(self->answer->status = evhttp_request_get_response_code(request)))
        return;
    for (const struct evkeyval *header = evhttp_request_get_input_headers(request)->tqh_first;
         header; header = header->next.tqe_next)
        evhttp_add_header(&self->answer->headers, header->key, header->value);
    evbuffer_add_buffer(self->answer->body, evhttp_request_get_input_buffer(request));
}

/* libevent resets the session on a failure, so the reason is kept here. */
static int on_certificate(int is_good, X509_STORE_CTX *store)
{
    SSL *session = X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx());
    if (!is_good)
        ((transfer *)SSL_get_app_data(session))->verify_result = X509_STORE_CTX_get_error(store);
    return is_good;
}

static hs_error *start_tls(const serve_exchange *exchange, transfer *self,
                           struct bufferevent **stream)
{
    const char *host = exchange->endpoint.host;
    HS_TRY(serve_client_tls(exchange->authorities, &self->tls));
    SSL *session = SSL_new(self->tls);
    if (!session)
        return hs_out_of_memory();
    SSL_set_app_data(session, self);
    SSL_set_verify(session, SSL_VERIFY_PEER, on_certificate);
    bool is_named = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host) ||
                    (SSL_set1_host(session, host) && SSL_set_tlsext_host_name(session, host));
    if (is_named &&
        (*stream = bufferevent_openssl_socket_new(
             self->loop, -1, session, BUFFEREVENT_SSL_CONNECTING, BEV_OPT_CLOSE_ON_FREE)))
        return NULL;
    SSL_free(session);
    return hs_out_of_memory();
}

/* libevent tries only a host's first address, and does not say why that failed. */
static hs_error *find_address(const serve_exchange *exchange, char *address, socklen_t size)
{
    HS_AUTO_FD int probe = -1;
    HS_TRY(hs_connect(&exchange->endpoint, exchange->deadline, &probe));
    struct sockaddr_storage peer;
    socklen_t length = sizeof peer;
    if (getpeername(probe, (struct sockaddr *)&peer, &length) != 0 ||
        getnameinfo((struct sockaddr *)&peer, length, address, size, NULL, 0, NI_NUMERICHOST) != 0)
        return serve_not_ours(&exchange->endpoint);
    return NULL;
}

static hs_error *send_request(const serve_exchange *exchange, const char *target, transfer *self)
{
    char address[NI_MAXHOST];
    struct bufferevent *stream = NULL;
    HS_TRY(find_address(exchange, address, sizeof address));
    if (exchange->uses_tls)
        HS_TRY(start_tls(exchange, self, &stream));
    self->connection = evhttp_connection_base_bufferevent_new(self->loop, NULL, stream, address,
                                                              (ev_uint16_t)exchange->endpoint.port);
    struct evhttp_request *request = self->connection ? evhttp_request_new(on_answer, self) : NULL;
    if (!request)
        return hs_out_of_memory();
    evhttp_connection_set_max_headers_size(self->connection, HEADER_LIMIT);
    evhttp_connection_set_max_body_size(self->connection, BODY_LIMIT);
    evhttp_connection_set_timeout(self->connection, (int)(exchange->timeout / HS_SECOND) + 2);
    evhttp_request_set_header_cb(request, on_headers);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Host", exchange->endpoint.text);
    HS_AUTO_BUFFER hs_buffer credentials = {0};
    if (exchange->token) {
        hs_buffer_format(&credentials, "Bearer %s", exchange->token);
        evhttp_add_header(headers, "Authorization", hs_buffer_text(&credentials));
    }
    return evhttp_make_request(self->connection, request, EVHTTP_REQ_GET, target) == 0
               ? NULL
               : hs_out_of_memory();
}

static hs_error *await_answer(const serve_exchange *exchange, transfer *self)
{
    const char *peer = exchange->endpoint.text;
    int64_t left = exchange->deadline - hs_now();
    if (left > 0 && !self->has_ended) {
        event_base_loopexit(self->loop,
                            &(struct timeval){left / HS_SECOND, left % HS_SECOND / HS_MICROSECOND});
        event_base_dispatch(self->loop);
    }
    if (self->answer->status)
        return NULL;
    if (self->verify_result != X509_V_OK)
        return hs_fail(
            HS_ERROR_PERMISSION,
            "Name its issuer's certificate with --cacert, and the host as the certificate does.",
            "the certificate of %s is not trusted: %s", peer,
            X509_verify_cert_error_string(self->verify_result));
    if (!self->has_ended)
        return hs_fail(HS_ERROR_TIMEOUT, "--timeout allows more time.",
                       "%s did not answer within %.3g s", peer, hs_seconds(exchange->timeout));
    if (self->has_begun)
        return hs_fail(HS_ERROR_PROTOCOL, "Look at the server's output, and start it again.",
                       "the server at %s closed the connection in the middle of its reply", peer);
    return serve_not_ours(&exchange->endpoint);
}

hs_error *serve_get(const serve_exchange *exchange, const char *target, serve_answer *answer)
{
    transfer self = {.loop = event_base_new(), .answer = answer};
    answer->headers.tqh_last = &answer->headers.tqh_first;
    answer->body = evbuffer_new();
    hs_error *error =
        self.loop && answer->body ? send_request(exchange, target, &self) : hs_out_of_memory();
    if (!error)
        error = await_answer(exchange, &self);
    if (self.connection)
        evhttp_connection_free(self.connection);
    if (self.loop)
        event_base_free(self.loop);
    SSL_CTX_free(self.tls);
    return error;
}

void serve_answer_free(serve_answer *answer)
{
    evhttp_clear_headers(&answer->headers);
    if (answer->body)
        evbuffer_free(answer->body);
}
