/* Listening, and stopping. */
#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"
#include "http/connections.h"
#include "http/routes.h"
#include "http/tls.h"
#include "io/socket.h"

#include <errno.h>
#include <event2/listener.h>
#include <netdb.h>
#include <netinet/in.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define HEADER_LIMIT 8192
#define BACKLOG 1024
#define SILENCE_SECONDS 120
#define LAST_REPLIES_MICROSECONDS 50000
/* Long enough for an attach to give up, and to remove its trigger file. */
#define WORKER_GRACE (11 * HS_SECOND)

#define LINGERING_TICKS 5 /* seconds for which clients can still learn that its JVM has exited */

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT};

typedef struct {
    struct event_base *loop;
    struct evhttp *http;
    struct event *signals[HS_COUNT(stop_signals)];
    bool is_stopping;
    struct event *tick;
    int ticks_without_jvm;
    serve_offers offers;
    serve_connections connections;
} server;

static void on_request(struct evhttp_request *request, void *context)
{
    server *self = context;
    serve_note_request(&self->connections, request);
    serve_route(&self->offers, request);
}

static void stop(server *self)
{
    self->is_stopping = true;
    for (size_t i = 0; i < self->offers.count; i++)
        serve_offer_refuse_waiting(self->offers.items[i]);
    event_base_loopexit(self->loop, &(struct timeval){.tv_usec = LAST_REPLIES_MICROSECONDS});
}

static void on_signal(evutil_socket_t number, short events, void *self)
{
    (void)number, (void)events;
    stop(self);
}

static hs_error *catch_signals(server *self)
{
    signal(SIGUSR1, SIG_IGN); /* it may be meant for a watch beside us, which has the same name */
    for (size_t i = 0; i < HS_COUNT(stop_signals); i++) {
        struct sigaction action;
        if (stop_signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &action) == 0 &&
            action.sa_handler == SIG_IGN)
            continue; /* nohup */
        if (!(self->signals[i] = evsignal_new(self->loop, stop_signals[i], on_signal, self)) ||
            event_add(self->signals[i], NULL) != 0)
            return hs_out_of_memory();
    }
    return NULL;
}

static hs_error *check_settings(const serve_settings *settings, const hs_endpoint *endpoint)
{
    const char *id = settings->id;
    if (id && (!*id || strlen(id) > 64 ||
               id[strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-")]))
        return hs_fail(HS_ERROR_ARGUMENT, NULL,
                       "--id takes up to 64 letters, digits, dots, dashes and underscores");
    if (settings->key && !settings->certificate)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "--key needs --cert");
    if (settings->certificate && settings->without_tls)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "--cert and --no-tls contradict each other");
    if (hs_is_loopback(endpoint->host))
        return NULL;
    if (!settings->token)
        return hs_fail(HS_ERROR_ARGUMENT, "Give one with --token-file or HOTSTACK_TOKEN.",
                       "listening on %s, beyond loopback, needs a token", endpoint->host);
    if (!settings->certificate && !settings->without_tls)
        return hs_fail(
            HS_ERROR_ARGUMENT,
            "Give --cert and --key; or --no-tls, if the network is encrypted by other means.",
            "listening on %s, beyond loopback, needs TLS", endpoint->host);
    return NULL;
}

static void on_tick(evutil_socket_t fd, short events, void *context)
{
    (void)fd, (void)events;
    server *self = context;
    if (serve_update_offers(&self->offers, true) || ++self->ticks_without_jvm != LINGERING_TICKS)
        return;
    cli_say("stopping, since no JVM is left; with --name it would wait for the next");
    stop(self);
}

_Static_assert(offsetof(struct sockaddr_in, sin_port) == offsetof(struct sockaddr_in6, sin6_port),
               "the bound port is read without regard to the family");

static hs_error *start_listening(server *self, const serve_settings *settings,
                                 hs_endpoint *endpoint)
{
    char port[16];
    snprintf(port, sizeof port, "%d", endpoint->port);
    struct addrinfo *address;
    int number = getaddrinfo(
        strcasecmp(endpoint->host, "localhost") == 0 ? "127.0.0.1" : endpoint->host, port,
        &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, &address);
    if (number)
        return hs_fail(HS_ERROR_UNREACHABLE, NULL, "cannot listen on %s: %s", endpoint->text,
                       gai_strerror(number));
    struct evconnlistener *listener = evconnlistener_new_bind(
        self->loop, NULL, NULL, LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC,
        BACKLOG, address->ai_addr, (int)address->ai_addrlen);
    number = errno;
    freeaddrinfo(address);
    if (!listener || !evhttp_bind_listener(self->http, listener))
        return hs_fail_errno(number, "Choose another address with --listen.", "cannot listen on %s",
                             endpoint->text);
    evconnlistener_set_error_cb(listener, serve_pause_listener);
    struct sockaddr_in6 bound = {0};
    getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&bound,
                &(socklen_t){sizeof bound});
    hs_set_endpoint(endpoint, endpoint->host, ntohs(bound.sin6_port));
    char url[sizeof endpoint->text + 16];
    snprintf(url, sizeof url, "%s://%s", settings->certificate ? "https" : "http", endpoint->text);
    settings->announce(url);
    return NULL;
}

/* What to put before an address that names no host. */
static const char *implied_host(const char *address)
{
    if (*address == ':')
        return "0.0.0.0";
    return hs_parse_count(address) >= 0 ? "127.0.0.1:" : "";
}

static hs_error *run(server *self, const serve_settings *settings)
{
    char listen[300];
    snprintf(listen, sizeof listen, "%s%s", implied_host(settings->listen), settings->listen);
    hs_endpoint endpoint;
    HS_TRY(hs_parse_endpoint(listen, HS_DEFAULT_PORT, &endpoint));
    HS_TRY(check_settings(settings, &endpoint));
    if (settings->certificate)
        HS_TRY(serve_server_tls(settings->certificate,
                                settings->key ? settings->key : settings->certificate,
                                &self->connections.tls));
    if (!(self->loop = event_base_new()) || !(self->http = evhttp_new(self->loop)))
        return hs_out_of_memory();
    self->offers.loop = self->loop;
    HS_TRY(serve_open_offers(&self->offers));
    if (!(self->tick = event_new(self->loop, -1, EV_PERSIST, on_tick, self)) ||
        event_add(self->tick, &(struct timeval){.tv_sec = 1}) != 0)
        return hs_out_of_memory();
    HS_TRY(catch_signals(self));
    evhttp_set_max_headers_size(self->http, HEADER_LIMIT);
    evhttp_set_max_body_size(self->http, 0);
    evhttp_set_timeout(self->http, SILENCE_SECONDS);
    evhttp_set_allowed_methods(self->http, UINT16_MAX); /* so that the refusal is ours */
    evhttp_set_bevcb(self->http, serve_new_connection, &self->connections);
    evhttp_set_gencb(self->http, on_request, self);
    HS_TRY(start_listening(self, settings, &endpoint));
    event_base_dispatch(self->loop);
    return self->is_stopping ? NULL : hs_out_of_memory();
}

hs_error *serve_run(const serve_settings *settings)
{
    server self = {.offers.settings = settings};
    hs_error *error = run(&self, settings);
    serve_close_offers(&self.offers, hs_now() + WORKER_GRACE + hs_timeout(settings->timeout));
    if (self.tick)
        event_free(self.tick);
    for (size_t i = 0; i < HS_COUNT(self.signals); i++)
        if (self.signals[i])
            event_free(self.signals[i]);
    if (self.http)
        evhttp_free(self.http);
    serve_connections_free(&self.connections);
    if (self.loop)
        event_base_free(self.loop);
    return error;
}
