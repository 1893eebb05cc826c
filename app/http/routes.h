/* Who may ask, and what can be asked. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "http/offers.h"

void serve_route(serve_offers *offers, struct evhttp_request *request);

#endif
