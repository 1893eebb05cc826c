/* TLS, for the server and its client. */
#ifndef HTTP_TLS_H
#define HTTP_TLS_H

#include "base/error.h"

#include <openssl/ssl.h>

/* Free the context whatever the outcome. */
hs_error *serve_server_tls(const char *certificate, const char *key, SSL_CTX **context);
/* Trusts `authorities` alone; or, if that is NULL, the system's. */
hs_error *serve_client_tls(const char *authorities, SSL_CTX **context);

#endif
