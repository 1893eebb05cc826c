/* The directory of incidents. Each folder appears whole or not at all, and the oldest make room. */
#ifndef WATCHING_STORE_H
#define WATCHING_STORE_H

#include "watching/events.h"

#include <limits.h>
#include <pthread.h>

typedef struct {
    char path[PATH_MAX];
    int64_t size_limit;
    watch_log *log;
    pthread_mutex_t lock;
} watch_store;

typedef struct {
    const char *name;
    hs_error *(*render)(const void *subject, hs_sink sink); /* it is called twice */
    const void *subject;
} watch_file;

typedef struct {
    char path[PATH_MAX + 128];
} watch_folder;

/* Makes the directory, and checks that it can be written to. */
hs_error *watch_open_store(watch_store *store, const char *path, int64_t size_limit,
                           watch_log *log);
/* `kind` goes into the folder's name, so it must be a word of our own. */
hs_error *watch_add_folder(watch_store *store, pid_t pid, const char *kind, const watch_file *files,
                           size_t count, watch_folder *folder);

#endif
