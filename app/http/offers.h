/* The JVMs that a server offers, as they come and go. */
#ifndef HTTP_OFFERS_H
#define HTTP_OFFERS_H

#include "http/offer.h"

#define SERVE_FOLLOWED_LIMIT 256

/* Zero-initialise, and set the first two. */
typedef struct {
    const serve_settings *settings;
    struct event_base *loop;
    hs_jvm_finder *finder; /* NULL unless it follows JVMs */
    serve_offer **items;
    size_t count;
} serve_offers;

typedef struct {
    char text[96];
} serve_id;

/* Close them whatever the outcome. */
hs_error *serve_open_offers(serve_offers *offers);
/* Notes the JVMs that have exited, and adds those that have started. False once there is none, and
 * none can come. */
bool serve_update_offers(serve_offers *offers, bool searches);
/* What it is listed as. */
serve_id serve_id_of(const serve_offers *offers, const serve_offer *offer);
/* NULL if none has that id. One that has exited is found by its own, to say so. */
serve_offer *serve_find_offer(const serve_offers *offers, const char *id);
size_t serve_count_living(const serve_offers *offers);
/* What a worker still uses by `deadline` is not freed. */
void serve_close_offers(serve_offers *offers, int64_t deadline);

#endif
