#include "proc/thread_clocks.h"

#include "base/clock.h"
#include "base/worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TOUR_TIME (100 * HS_MILLISECOND)

int hs_open_task_file(const hs_process *process, pid_t id, const char *name)
{
    char path[48];
    snprintf(path, sizeof path, "task/%d/%s", id, name);
    return openat(process->directory, path, O_RDONLY | O_CLOEXEC);
}

bool hs_read_start(int descriptor, char *text, size_t size)
{
    ssize_t got = descriptor < 0 ? -1 : pread(descriptor, text, size - 1, 0);
    text[got < 0 ? 0 : got] = '\0';
    return got > 0;
}

bool hs_read_task_file(const hs_process *process, pid_t id, const char *name, char *text,
                       size_t size)
{
    HS_AUTO_FD int descriptor = hs_open_task_file(process, id, name);
    return hs_read_start(descriptor, text, size);
}

hs_schedule hs_parse_schedule(const char *text)
{
    char *rest;
    hs_schedule schedule = {.cpu_time = strtoll(text, &rest, 10)};
    schedule.delay = strtoll(rest, &rest, 10);
    schedule.runs = strtoll(rest, NULL, 10);
    return schedule;
}

hs_schedule hs_read_schedule(const hs_process *process, pid_t id)
{
    char text[HS_SCHEDSTAT_SIZE];
    hs_read_task_file(process, id, "schedstat", text, sizeof text);
    return hs_parse_schedule(text);
}

int hs_open_schedule(const hs_process *process, pid_t id)
{
    return hs_open_task_file(process, id, "schedstat");
}

hs_schedule hs_reread_schedule(int descriptor)
{
    char text[HS_SCHEDSTAT_SIZE];
    hs_read_start(descriptor, text, sizeof text);
    return hs_parse_schedule(text);
}

int64_t hs_parse_sleeps(const char *status)
{
    return hs_number_after(status, "\nvoluntary_ctxt_switches:");
}

int64_t hs_count_sleeps(const hs_process *process, pid_t id)
{
    char text[HS_TASK_STATUS_SIZE];
    hs_read_task_file(process, id, "status", text, sizeof text);
    return hs_parse_sleeps(text);
}

int64_t hs_count_transferred(const hs_process *process, pid_t id)
{
    char text[512];
    return hs_read_task_file(process, id, "io", text, sizeof text)
               ? hs_number_after(text, "rchar:") + hs_number_after(text, "wchar:")
               : -1;
}

/* "se.exec_start   :   3521110.324095", in milliseconds. It is set when a thread gets its
 * processor, at each tick, and when it leaves. */
int64_t hs_parse_last_run(const char *sched)
{
    const char *line = strstr(sched, "\nse.exec_start"), *colon = line ? strchr(line, ':') : NULL;
    if (!colon)
        return 0;
    char *point;
    int64_t whole = strtoll(colon + 1, &point, 10);
    return *point == '.' && whole > 0 && whole < INT64_MAX / HS_SECOND * 1000
               ? whole * HS_MILLISECOND + strtoll(point + 1, NULL, 10)
               : 0;
}

int64_t hs_read_last_run(const hs_process *process, pid_t id)
{
    char text[HS_SCHED_SIZE];
    hs_read_task_file(process, id, "sched", text, sizeof text);
    return hs_parse_last_run(text);
}

typedef struct {
    const cpu_set_t *wanted;
    int64_t instant;
    int64_t *clocks;
} tour;

/* The last run of a thread that is running is the present. */
static void *visit_processors(void *context)
{
    const tour *plan = context;
    HS_AUTO_FD int sched = open("/proc/thread-self/sched", O_RDONLY | O_CLOEXEC);
    int64_t deadline = hs_now() + TOUR_TIME;
    for (size_t processor = 0; processor < CPU_SETSIZE && hs_now() < deadline; processor++) {
        if (!CPU_ISSET(processor, plan->wanted))
            continue;
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET(processor, &only);
        if (sched_setaffinity(0, sizeof only, &only) != 0)
            continue;
        char text[HS_SCHED_SIZE];
        hs_clock(CLOCK_THREAD_CPUTIME_ID); /* has the kernel bring it up to date */
        hs_read_start(sched, text, sizeof text);
        int64_t last_run = hs_parse_last_run(text);
        if (last_run)
            plan->clocks[processor] = last_run - (hs_now() - plan->instant);
    }
    return NULL;
}

void hs_read_processor_clocks(const cpu_set_t *wanted, int64_t instant, int64_t clocks[CPU_SETSIZE])
{
    tour plan = {wanted, instant, NULL};
    plan.clocks = clocks;
    pthread_t thread; /* the caller's keeps its affinity */
    if (CPU_COUNT(wanted) && hs_start_thread(&thread, visit_processors, &plan) == 0)
        pthread_join(thread, NULL);
}

int64_t hs_time_asleep(const hs_process *process, pid_t id)
{
    char text[1024];
    int64_t last_run = hs_read_last_run(process, id), clocks[CPU_SETSIZE] = {0};
    hs_read_task_file(process, id, "stat", text, sizeof text);
    size_t processor = strtoul(hs_stat_field(text, 39), NULL, 10);
    if (!last_run || *hs_stat_field(text, 3) != 'S' || processor >= CPU_SETSIZE)
        return 0;
    cpu_set_t wanted;
    CPU_ZERO(&wanted);
    CPU_SET(processor, &wanted);
    hs_read_processor_clocks(&wanted, hs_now(), clocks);
    return clocks[processor] > last_run && hs_read_last_run(process, id) == last_run
               ? clocks[processor] - last_run
               : 0;
}
