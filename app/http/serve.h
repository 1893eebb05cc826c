/* Offers finished dumps and findings over HTTP. docs/remote.md has the routes and the limits. */
#ifndef HTTP_SERVE_H
#define HTTP_SERVE_H

#include "hotstack.h"

typedef struct {
    const char *listen; /* HOST[:PORT]; PORT for loopback; or :PORT for every address */
    const char *id, *token;
    const char *certificate, *key;
    bool without_tls;
    bool offers_values;        /* the application's data may be asked for */
    double timeout, max_pause; /* in seconds; 0 for the defaults */
    const pid_t *pids;
    size_t pid_count;
    const char *core; /* in place of pids */
    /* With neither, it follows the JVMs that match these, which may be NULL and 0. */
    const char *pattern;
    pid_t ancestor;
    hs_core_options core_options;
    void (*announce)(const char *url);
} serve_settings;

/* Returns after SIGTERM or SIGINT, or once all that it was to offer has exited. Settings that are
 * not safe give HS_ERROR_ARGUMENT. */
hs_error *serve_run(const serve_settings *settings);

/* Headers of an answer. A note is percent-encoded. */
#define SERVE_NAME "hotstack"
#define SERVE_COMPLETE_HEADER "Hotstack-Complete"
#define SERVE_NOTE_HEADER "Hotstack-Note"
/* In place of an id, where only one JVM is offered. */
#define SERVE_ONLY_JVM "-"

#endif
