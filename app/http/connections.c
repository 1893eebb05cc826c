#include "http/connections.h"

#include "base/clock.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>

#define REQUEST_TIME (5 * HS_SECOND)
#define ANSWER_TIME (120 * HS_SECOND)
#define SWEEP_MICROSECONDS 100000
#define INPUT_LIMIT 65536

/* libevent then finds it broken, and cleans up. */
static void cut(struct bufferevent *stream)
{
    shutdown(bufferevent_getfd(stream), SHUT_RDWR);
}

/* Our own reference keeps a stream alive; that libevent has let go of it shows in its callbacks. */
static void sweep(serve_connections *connections)
{
    size_t kept = 0;
    for (size_t i = 0; i < connections->count; i++) {
        struct bufferevent *stream = connections->items[i].stream;
        bufferevent_event_cb callback;
        bufferevent_getcb(stream, NULL, NULL, &callback, NULL);
        if (callback && hs_now() > connections->items[i].deadline)
            cut(stream);
        if (callback)
            connections->items[kept++] = connections->items[i];
        else
            bufferevent_decref(stream);
    }
    if ((connections->count = kept))
        evtimer_add(connections->sweeper, (&(struct timeval){.tv_usec = SWEEP_MICROSECONDS}));
}

static void on_sweep(evutil_socket_t fd, short events, void *connections)
{
    (void)fd, (void)events;
    sweep(connections);
}

/* The oldest one that has not asked yet gives way, so that idle clients cannot keep others out. */
static void make_room(serve_connections *connections)
{
    size_t victim = 0;
    while (victim < connections->count && connections->items[victim].has_asked)
        victim++;
    victim %= connections->count;
    cut(connections->items[victim].stream);
    bufferevent_decref(connections->items[victim].stream);
    memmove(&connections->items[victim], &connections->items[victim + 1],
            (--connections->count - victim) * sizeof connections->items[0]);
}

/* A client of the JDK's server, or of TLS, sends no newline, and would wait for nothing. */
static void check_first_bytes(struct evbuffer *input, const struct evbuffer_cb_info *change,
                              void *stream)
{
    char start[7];
    ev_ssize_t got = change->n_added ? evbuffer_copyout(input, start, sizeof start) : 0;
    if (got > 0 && memchr(start, '\0', (size_t)got))
        cut(stream);
}

/* Taking a dump needs descriptors too. */
static size_t connection_limit(void)
{
    struct rlimit files;
    return getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur / 4 * 3 < SERVE_CONNECTION_LIMIT
               ? files.rlim_cur / 4 * 3
               : SERVE_CONNECTION_LIMIT;
}

static void resume_listener(evutil_socket_t fd, short events, void *listener)
{
    (void)fd, (void)events;
    evconnlistener_enable(listener);
}

void serve_pause_listener(struct evconnlistener *listener, void *context)
{
    (void)context;
    if (event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, resume_listener,
                        listener, &(struct timeval){.tv_usec = SWEEP_MICROSECONDS}) == 0)
        evconnlistener_disable(listener);
}

static struct bufferevent *new_stream(struct event_base *loop, SSL_CTX *tls)
{
    if (!tls)
        return bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE);
    SSL *session = SSL_new(tls);
    return session ? bufferevent_openssl_socket_new(loop, -1, session, BUFFEREVENT_SSL_ACCEPTING,
                                                    BEV_OPT_CLOSE_ON_FREE)
                   : NULL;
}

struct bufferevent *serve_new_connection(struct event_base *loop, void *context)
{
    serve_connections *connections = context;
    if (!connections->sweeper)
        connections->sweeper = evtimer_new(loop, on_sweep, connections);
    struct bufferevent *stream = new_stream(loop, connections->tls);
    if (!stream || !connections->sweeper) {
        /* Given NULL, libevent would go on without TLS. */
        event_base_loopbreak(loop);
        return stream;
    }
    sweep(connections);
    if (connections->count && connections->count >= connection_limit())
        make_room(connections);
    bufferevent_incref(stream);
    bufferevent_setwatermark(stream, EV_READ, 0, INPUT_LIMIT);
    evbuffer_add_cb(bufferevent_get_input(stream), check_first_bytes, stream);
    connections->items[connections->count].stream = stream;
    connections->items[connections->count].has_asked = false;
    connections->items[connections->count++].deadline = hs_now() + REQUEST_TIME;
    evtimer_add(connections->sweeper, (&(struct timeval){.tv_usec = SWEEP_MICROSECONDS}));
    return stream;
}

void serve_note_request(serve_connections *connections, struct evhttp_request *request)
{
    const struct bufferevent *stream =
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    for (size_t i = 0; i < connections->count; i++)
        if (connections->items[i].stream == stream) {
            connections->items[i].has_asked = true;
            connections->items[i].deadline = hs_now() + ANSWER_TIME;
        }
}

void serve_connections_free(serve_connections *connections)
{
    for (size_t i = 0; i < connections->count; i++)
        bufferevent_decref(connections->items[i].stream);
    if (connections->sweeper)
        event_free(connections->sweeper);
    SSL_CTX_free(connections->tls);
}
