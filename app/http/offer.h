/* One JVM on offer. It is dumped by one worker at a time, with a cooldown in between; requests for
 * the same kind of dump share one. */
#ifndef HTTP_OFFER_H
#define HTTP_OFFER_H

#include "base/buffer.h"
#include "http/serve.h"

#include <event2/event.h>
#include <event2/http.h>
#include <pthread.h>

#define SERVE_WAITING_LIMIT 256

typedef struct {
    unsigned flags;
    hs_format format;
    bool is_analysis;
    double stuck_after, max_pause; /* in seconds; or 0 */
} serve_dump_kind;

typedef struct {
    const serve_settings *settings;
    hs_jvm *jvm; /* NULL for a core */
    pid_t pid;
    bool has_exited;
    char version[64], main_class[256];
    struct serve_waiter {
        struct evhttp_request *request;
        serve_dump_kind kind;
        int64_t since;
    } waiting[SERVE_WAITING_LIMIT]; /* oldest first */
    size_t waiting_count;
    int64_t cooldown_ends_at;
    int64_t attach_backoff_ends_at; /* until then it is read from outside */
    struct event *timer, *finished;
    int signal; /* an eventfd, by which the worker says that it has finished */
    bool is_working;
    pthread_t worker;
    /* These belong to the worker while it works. */
    serve_dump_kind kind;
    hs_buffer text;
    hs_dump *dump;
    hs_error *error;
    int64_t took;
    bool has_asked;
} serve_offer;

/* `pid` is 0 for the core. Close the offer whatever the outcome. */
hs_error *serve_offer_open(serve_offer *offer, const serve_settings *settings, pid_t pid,
                           struct event_base *loop);
/* Answers now or later. */
void serve_offer_enqueue(serve_offer *offer, struct evhttp_request *request, serve_dump_kind kind);
void serve_offer_refuse_waiting(serve_offer *offer);
/* False if its worker is still at it by `deadline`; the offer must then not be freed. */
bool serve_offer_close(serve_offer *offer, int64_t deadline);

#endif
