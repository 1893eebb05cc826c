/* One line for each event of a watch, as text or as JSON. Any thread may log. */
#ifndef WATCHING_EVENTS_H
#define WATCHING_EVENTS_H

#include "cli/arguments.h"
#include "cli/messages.h"

#include <stdatomic.h>

typedef struct {
    int fd;
    bool is_json;
    atomic_bool has_lost_reader; /* of JSON on the standard output */
} watch_log;

/* docs/json.md lists the names. All but the first may be left out. */
typedef struct {
    const char *name;
    pid_t pid;
    const char *folder;
    const char *key, *kind;
    hs_severity severity;
    const char *summary;
} watch_event;

/* Returns false after reporting why not. */
bool watch_open_log(watch_log *log, const cli_arguments *arguments);
__attribute__((format(printf, 3, 4))) void watch_log_event(watch_log *log, watch_event event,
                                                           const char *format, ...);
/* Frees `error`. */
void watch_log_error(watch_log *log, pid_t pid, hs_error *error);
/* Text of many lines, which always goes to standard error. */
void watch_print(const char *text, size_t length);

#endif
