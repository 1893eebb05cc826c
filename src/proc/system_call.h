/* The system call in which a thread sleeps. Looking does not wake it. */
#ifndef HS_PROC_SYSTEM_CALL_H
#define HS_PROC_SYSTEM_CALL_H

#include "proc/process.h"

#include <limits.h>
#include <time.h>

typedef enum {
    HS_CALL_UNKNOWN, /* it runs, or we may not look, or the call is none of these */
    HS_CALL_READ,
    HS_CALL_WRITE,
    HS_CALL_CONNECT,
    HS_CALL_ACCEPT,
    HS_CALL_EPOLL,
    HS_CALL_LOCK,
    HS_CALL_PATH,  /* opens a file, or asks about one */
    HS_CALL_WAIT,  /* for a child */
    HS_CALL_SLEEP, /* until an instant, unless it is woken */
} hs_call_kind;

/* A poll of one descriptor counts as the read or write that it waits for. */
typedef struct {
    hs_call_kind kind;
    int descriptor; /* or -1 */
    double timeout; /* in seconds: a poll's, or 0 if it has none; what is left of a sleep; or -1 */
    char path[PATH_MAX];
} hs_system_call;

void hs_read_system_call(const hs_process *process, pid_t id, hs_system_call *call);

typedef struct {
    bool is_waiting, has_timeout;
    uint64_t instant; /* the address of the timespec at which it ends; 0 if it was given no such */
    clockid_t clock;
} hs_futex_wait;

hs_futex_wait hs_read_futex_wait(const hs_process *process, pid_t id);

#endif
