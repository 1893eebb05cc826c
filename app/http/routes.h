/* Who may ask, and what can be asked. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "http/offer.h"

typedef struct {
    const serve_settings *settings;
    serve_offer *offers;
    size_t offer_count;
} serve_routes;

void serve_route(serve_routes *routes, struct evhttp_request *request);

#endif
