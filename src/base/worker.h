/* Threads for work that may block. */
#ifndef HS_BASE_WORKER_H
#define HS_BASE_WORKER_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The thread takes no signals: those are for the caller's threads. Returns 0 or an errno value. */
int hs_start_thread(pthread_t *thread, void *(*work)(void *context), void *context);
/* False if the deadline passed first. */
bool hs_join_thread(pthread_t thread, int64_t deadline);

#endif
