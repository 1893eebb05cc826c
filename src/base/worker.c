#include "base/worker.h"

#include "base/clock.h"

#include <signal.h>

int hs_start_thread(pthread_t *thread, void *(*work)(void *context), void *context)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int number = pthread_create(thread, NULL, work, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return number;
}

bool hs_join_thread(pthread_t thread, int64_t deadline)
{
    struct timespec limit = hs_timespec(hs_clock(CLOCK_REALTIME) + deadline - hs_now());
    return pthread_timedjoin_np(thread, NULL, &limit) == 0;
}
