#include "http/tls.h"

#include <openssl/err.h>
#include <string.h>

static hs_error *cannot_use(const char *what, const char *path)
{
    unsigned long code = ERR_peek_error();
    const char *reason = ERR_GET_LIB(code) == ERR_LIB_SYS ? strerror(ERR_GET_REASON(code))
                                                          : ERR_reason_error_string(code);
    return hs_fail(HS_ERROR_BAD_INPUT, "It must be a PEM file.", "cannot use the %s %s: %s", what,
                   path, reason ? reason : "it is not valid");
}

/* The system's openssl.cnf may name modules, which a static program cannot load. */
static hs_error *create(const SSL_METHOD *(*method)(void), SSL_CTX **context)
{
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    if (!(*context = SSL_CTX_new(method())))
        return hs_out_of_memory();
    SSL_CTX_set_min_proto_version(*context, TLS1_2_VERSION);
    SSL_CTX_set_options(*context, SSL_OP_NO_RENEGOTIATION);
    return NULL;
}

hs_error *serve_server_tls(const char *certificate, const char *key, SSL_CTX **context)
{
    HS_TRY(create(TLS_server_method, context));
    if (SSL_CTX_use_certificate_chain_file(*context, certificate) != 1)
        return cannot_use("certificate", certificate);
    if (SSL_CTX_use_PrivateKey_file(*context, key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(*context) != 1)
        return cannot_use("key", key);
    return NULL;
}

hs_error *serve_client_tls(const char *authorities, SSL_CTX **context)
{
    static const char *const bundles[] = {"/etc/ssl/certs/ca-certificates.crt",
                                          "/etc/pki/tls/certs/ca-bundle.crt"};
    HS_TRY(create(TLS_client_method, context));
    SSL_CTX_set_verify(*context, SSL_VERIFY_PEER, NULL);
    if (authorities)
        return SSL_CTX_load_verify_locations(*context, authorities, NULL) == 1
                   ? NULL
                   : cannot_use("certificates", authorities);
    SSL_CTX_set_default_verify_paths(*context);
    for (size_t i = 0; i < HS_COUNT(bundles); i++)
        SSL_CTX_load_verify_locations(*context, bundles[i], NULL);
    ERR_clear_error();
    return NULL;
}
