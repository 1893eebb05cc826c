/* Limits on how many connections there are and how long each lasts. libevent limits only how long
 * one may be silent, which a client that sends a byte now and then gets around. */
#ifndef HTTP_CONNECTIONS_H
#define HTTP_CONNECTIONS_H

#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <openssl/ssl.h>
#include <stdbool.h>

#define SERVE_CONNECTION_LIMIT 768

/* Zero-initialise, and set `tls` if it is wanted. */
typedef struct {
    SSL_CTX *tls;
    struct event *sweeper;
    struct {
        struct bufferevent *stream;
        int64_t deadline;
        bool has_asked;
    } items[SERVE_CONNECTION_LIMIT]; /* oldest first */
    size_t count;
} serve_connections;

/* For evhttp_set_bevcb; `context` is a serve_connections. */
struct bufferevent *serve_new_connection(struct event_base *loop, void *context);
/* For evconnlistener_set_error_cb: out of descriptors, accept would fail in a tight loop. */
void serve_pause_listener(struct evconnlistener *listener, void *context);
/* The request has arrived, so its connection gets the time to be answered. */
void serve_note_request(serve_connections *connections, struct evhttp_request *request);
void serve_connections_free(serve_connections *connections);

#endif
