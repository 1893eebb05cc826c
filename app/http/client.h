/* Asking a hotstack server for a dump. */
#ifndef HTTP_CLIENT_H
#define HTTP_CLIENT_H

#include "hotstack.h"

typedef struct {
    const char *address; /* a URL, or [id@]host[:port] */
    const char *token, *authorities;
    double timeout;   /* 0 for the default */
    double max_pause; /* in milliseconds; or 0 */
    unsigned flags;
    hs_format format;
    void (*note)(const char *note);
} serve_fetch_request;

bool serve_is_url(const char *address);
/* The sink gets the whole dump or nothing. A peer that is no such server gives HS_ERROR_NOT_RMI. */
hs_error *serve_fetch_dump(const serve_fetch_request *request, hs_sink sink, bool *is_complete);

#endif
