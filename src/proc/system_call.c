/* A live process is of this kernel's kind, so our own numbers of calls are also its. */
#include "proc/system_call.h"

#include "proc/as_user.h"
#include "proc/thread_clocks.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define ARGUMENT_COUNT 4

static const struct {
    long number;
    hs_call_kind kind;
    int argument; /* the descriptor, or the path */
} calls[] = {
    {SYS_read, HS_CALL_READ, 0},          {SYS_readv, HS_CALL_READ, 0},
    {SYS_pread64, HS_CALL_READ, 0},       {SYS_recvfrom, HS_CALL_READ, 0},
    {SYS_recvmsg, HS_CALL_READ, 0},       {SYS_getdents64, HS_CALL_READ, 0},
    {SYS_write, HS_CALL_WRITE, 0},        {SYS_writev, HS_CALL_WRITE, 0},
    {SYS_pwrite64, HS_CALL_WRITE, 0},     {SYS_sendto, HS_CALL_WRITE, 0},
    {SYS_sendmsg, HS_CALL_WRITE, 0},      {SYS_sendfile, HS_CALL_WRITE, 0},
    {SYS_fsync, HS_CALL_WRITE, 0},        {SYS_fdatasync, HS_CALL_WRITE, 0},
    {SYS_close, HS_CALL_WRITE, 0},        {SYS_connect, HS_CALL_CONNECT, 0},
    {SYS_accept, HS_CALL_ACCEPT, 0},      {SYS_accept4, HS_CALL_ACCEPT, 0},
    {SYS_epoll_pwait, HS_CALL_EPOLL, 0},  {SYS_fcntl, HS_CALL_LOCK, 0},
    {SYS_flock, HS_CALL_LOCK, 0},         {SYS_openat, HS_CALL_PATH, 1},
    {SYS_newfstatat, HS_CALL_PATH, 1},    {SYS_statx, HS_CALL_PATH, 1},
    {SYS_faccessat, HS_CALL_PATH, 1},     {SYS_statfs, HS_CALL_PATH, 0},
    {SYS_wait4, HS_CALL_WAIT, 0},         {SYS_waitid, HS_CALL_WAIT, 0},
    {SYS_rt_sigsuspend, HS_CALL_WAIT, 0},
#ifdef SYS_poll /* newer processors lack the older calls */
    {SYS_epoll_wait, HS_CALL_EPOLL, 0},   {SYS_open, HS_CALL_PATH, 0},
    {SYS_stat, HS_CALL_PATH, 0},          {SYS_lstat, HS_CALL_PATH, 0},
    {SYS_access, HS_CALL_PATH, 0},
#endif
};

static bool read_memory(const hs_process *process, uint64_t address, void *data, size_t size)
{
    HS_AUTO_FD int memory = hs_process_open_entry(process, "mem", O_RDONLY);
    return memory >= 0 && pread(memory, data, size, (off_t)address) > 0;
}

/* A poll that a stop has interrupted goes on as restart_syscall, with its arguments as they were.
 */
static bool is_poll(long number)
{
#ifdef SYS_poll
    return number == SYS_poll || number == SYS_restart_syscall;
#else
    (void)number;
    return false;
#endif
}

static void read_poll(const hs_process *process, long number, const uint64_t *arguments,
                      hs_system_call *call)
{
    struct pollfd polled = {0};
    struct timespec time = {0};
    if (arguments[1] != 1 || !read_memory(process, arguments[0], &polled, sizeof polled) ||
        !(polled.events & (POLLIN | POLLOUT)))
        return;
    call->kind = polled.events & POLLIN ? HS_CALL_READ : HS_CALL_WRITE;
    call->descriptor = polled.fd;
    if (number != SYS_ppoll)
        call->timeout = (int32_t)arguments[2] < 0 ? 0 : (int32_t)arguments[2] / 1e3;
    else if (!arguments[2] || read_memory(process, arguments[2], &time, sizeof time))
        call->timeout = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The C library gives a condition variable's timeout as an instant. */
static void read_futex(const hs_process *process, const uint64_t *arguments, hs_system_call *call)
{
    struct timespec end = {0}, now;
    if (((int)arguments[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET || !arguments[3] ||
        !read_memory(process, arguments[3], &end, sizeof end) ||
        clock_gettime(arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now))
        return;
    call->kind = HS_CALL_SLEEP;
    call->timeout =
        (double)end.tv_sec - (double)now.tv_sec + ((double)end.tv_nsec - (double)now.tv_nsec) / 1e9;
}

/* Gives its number, or -1. */
static long read_call(const hs_process *process, pid_t id, uint64_t arguments[ARGUMENT_COUNT])
{
    char text[256], *rest;
    hs_read_task_file(process, id, "syscall", text, sizeof text);
    long number = strtol(text, &rest, 10);
    if (rest == text)
        return -1;
    for (size_t i = 0; i < ARGUMENT_COUNT; i++)
        arguments[i] = strtoull(rest, &rest, 16);
    return number;
}

hs_futex_wait hs_read_futex_wait(const hs_process *process, pid_t id)
{
    uint64_t arguments[ARGUMENT_COUNT] = {0};
    long number = read_call(process, id, arguments);
    int operation = (int)arguments[1] & ~FUTEX_CLOCK_REALTIME;
    bool has_instant = operation == FUTEX_WAIT_BITSET_PRIVATE;
    return (hs_futex_wait){
        .is_waiting = number == SYS_futex || (number == SYS_restart_syscall && has_instant),
        .has_timeout = arguments[3],
        .instant = has_instant ? arguments[3] : 0,
        .clock = arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC};
}

void hs_read_system_call(const hs_process *process, pid_t id, hs_system_call *call)
{
    *call = (hs_system_call){.descriptor = -1, .timeout = -1};
    uint64_t arguments[ARGUMENT_COUNT] = {0};
    long number = read_call(process, id, arguments);
    if (number == SYS_ppoll || is_poll(number))
        read_poll(process, number, arguments, call);
    if (number == SYS_futex)
        read_futex(process, arguments, call);
    for (size_t i = 0; i < HS_COUNT(calls); i++) {
        if (calls[i].number != number)
            continue;
        call->kind = calls[i].kind;
        if (call->kind == HS_CALL_PATH)
            read_memory(process, arguments[calls[i].argument], call->path, sizeof call->path - 1);
        else if (call->kind != HS_CALL_WAIT)
            call->descriptor = (int)arguments[calls[i].argument];
    }
}
