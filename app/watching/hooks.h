/* Runs the command of --exec for each incident, beside the watch. */
#ifndef WATCHING_HOOKS_H
#define WATCHING_HOOKS_H

#include "child/child.h"
#include "watching/store.h"

#define WATCH_RUNNING_HOOK_LIMIT 8
#define WATCH_HOOK_LIMIT 256

typedef struct {
    char *folder;
    const char *kind; /* a word of our own */
    pid_t pid;
    cli_child child; /* its keeper is 0 while it waits for its turn */
    int64_t deadline;
    bool is_overdue;
} watch_hook;

/* Zero-initialise, and set the first three. */
typedef struct {
    const char *command; /* or NULL */
    watch_log *log;
    pthread_mutex_t lock;
    watch_hook items[WATCH_HOOK_LIMIT]; /* oldest first */
    size_t count;
} watch_hooks;

/* Any thread may call it. */
void watch_queue_hook(watch_hooks *hooks, const watch_folder *folder, pid_t pid, const char *kind);
/* Starts those whose turn it is, and ends those that are overdue. Returns whether any is left. */
bool watch_tend_hooks(watch_hooks *hooks);
/* Gives those that are left so much more time. */
void watch_finish_hooks(watch_hooks *hooks, int64_t grace);

#endif
