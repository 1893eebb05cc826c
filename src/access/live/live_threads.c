#include "access/live/live_threads.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/shared_work.h"
#include "proc/inner_ids.h"
#include "proc/system_call.h"
#include "proc/thread_clocks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rough costs for each thread. */
#define LISTING_TIME (12 * HS_MICROSECOND)
#define CHECKING_TIME (3 * HS_MICROSECOND / 2)
#define CLOSING_TIME HS_MICROSECOND
#define SPARE_THREADS 64 /* room for those that start before a freeze */

char hs_live_thread_state(const hs_process *process, pid_t id)
{
    char text[1024];
    const char *state =
        hs_read_task_file(process, id, "stat", text, sizeof text) ? hs_stat_field(text, 3) : "Z";
    return (char)(*state == 'X' ? 'Z' : *state);
}

bool hs_live_peek_registers(const hs_process *process, const hs_arch *arch, pid_t id,
                            hs_registers *registers)
{
    char text[256];
    char *pc =
        hs_read_task_file(process, id, "syscall", text, sizeof text) ? strrchr(text, ' ') : NULL;
    if (pc)
        *pc++ = '\0';
    const char *sp = pc ? strrchr(text, ' ') : NULL;
    if (sp)
        *registers = hs_frame_registers(arch, strtoull(pc, NULL, 16), strtoull(sp, NULL, 16), 0);
    return sp;
}

static int64_t time_in_stat(const char *stat)
{
    int64_t ticks =
        strtoll(hs_stat_field(stat, 14), NULL, 10) + strtoll(hs_stat_field(stat, 15), NULL, 10);
    return ticks * (1000000000 / sysconf(_SC_CLK_TCK));
}

int64_t hs_live_thread_time(const hs_process *process, pid_t id)
{
    char text[1024];
    int64_t exact = hs_read_schedule(process, id).cpu_time;
    return exact || !hs_read_task_file(process, id, "stat", text, sizeof text) ? exact
                                                                               : time_in_stat(text);
}

/* Its schedule stays open if it gets a descriptor below `descriptor_limit`. False if it is gone. */
static bool read_thread(const hs_process *process, pid_t id, int descriptor_limit,
                        hs_os_thread *thread)
{
    char text[1024];
    if (!hs_read_task_file(process, id, "stat", text, sizeof text))
        return false;
    *thread = (hs_os_thread){.id = id, .inner_id = id, .state = *hs_stat_field(text, 3)};
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || close < open || thread->state == 'Z' || thread->state == 'X')
        return false;
    size_t length = (size_t)(close - open - 1);
    memcpy(thread->name, open + 1, length < sizeof thread->name ? length : sizeof thread->name - 1);
    thread->nice = (int)strtol(hs_stat_field(text, 19), NULL, 10);
    thread->age = hs_stat_age(text);
    thread->has_times = true;
    thread->processor = (unsigned)strtoul(hs_stat_field(text, 39), NULL, 10);
    if (process->status.is_nested && process->status.lists_inner_id) {
        hs_status status;
        char path[48];
        snprintf(path, sizeof path, "task/%d/status", id);
        if (hs_read_status(process->directory, path, &status))
            return false;
        thread->inner_id = status.inner_id;
    }
    thread->schedule_file = hs_open_schedule(process, id);
    hs_schedule schedule = hs_reread_schedule(thread->schedule_file);
    thread->cpu_time = schedule.cpu_time ? schedule.cpu_time : time_in_stat(text);
    thread->delay = schedule.delay;
    thread->runs = schedule.runs;
    thread->has_schedule_file =
        thread->schedule_file >= 0 && thread->schedule_file < descriptor_limit;
    if (!thread->has_schedule_file)
        hs_close(&thread->schedule_file);
    return true;
}

hs_os_thread *hs_live_add_thread(const hs_process *process, hs_target *target, pid_t id)
{
    hs_os_thread thread;
    return read_thread(process, id, 0, &thread) && HS_PUSH(&target->arena, target->threads, thread)
               ? &target->threads.items[target->threads.count - 1]
               : NULL;
}

static void take_inner_ids(const hs_process *process, hs_target *target)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map inner_ids = hs_map_inner_thread_ids(process, &scratch);
    HS_EACH (thread, target->threads) {
        const pid_t *inner_id = hs_map_get(&inner_ids, (uint64_t)thread->id);
        thread->inner_id = inner_id ? *inner_id : thread->id;
    }
}

typedef struct {
    const hs_process *process;
    HS_LIST(pid_t) ids;
    hs_os_thread *threads; /* one for each id; its own is 0 if it is gone */
    int descriptor_limit;
} listing;

static void read_listed_thread(void *context, size_t index)
{
    const listing *work = context;
    if (!read_thread(work->process, work->ids.items[index], work->descriptor_limit,
                     &work->threads[index]))
        work->threads[index].id = 0;
}

/* The kernel's table of descriptors is widened at once, since each widening waits for milliseconds
 * once a second thread shares it. */
static int reserve_descriptors(const hs_process *process, size_t count)
{
    int limit = hs_kept_descriptor_limit();
    size_t highest = count + SPARE_THREADS;
    hs_close(&(int){fcntl(process->directory, F_DUPFD_CLOEXEC,
                          highest < (size_t)limit ? (int)highest : limit)});
    return limit;
}

static hs_error *list_threads(const hs_process *process, hs_target *target, bool keeps_schedules)
{
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    if (!tasks)
        return hs_fail_errno(errno, NULL, "cannot list the threads of process %d", process->pid);
    HS_AUTO_ARENA hs_arena scratch = {0};
    listing work = {.process = process};
    for (pid_t id; (id = hs_next_id(tasks));)
        HS_PUSH(&scratch, work.ids, id);
    hs_close_schedules(target);
    target->threads.count = 0;
    if (target->threads.capacity <= work.ids.count) {
        size_t capacity = work.ids.count + work.ids.count / 8 + SPARE_THREADS;
        target->threads.items = hs_arena_array(&target->arena, capacity, sizeof(hs_os_thread));
        target->threads.capacity = target->threads.items ? capacity : 0;
    }
    if (!(work.threads = target->threads.items) || scratch.failed)
        return hs_out_of_memory();
    work.descriptor_limit = keeps_schedules ? reserve_descriptors(process, work.ids.count) : 0;
    hs_share_work(read_listed_thread, &work, work.ids.count, LISTING_TIME);
    for (size_t i = 0; i < work.ids.count; i++)
        if (work.threads[i].id)
            work.threads[target->threads.count++] = work.threads[i];
    if (process->status.is_nested && !process->status.lists_inner_id)
        take_inner_ids(process, target);
    return NULL;
}

hs_error *hs_live_list_threads(const hs_process *process, hs_target *target)
{
    return list_threads(process, target, false);
}

hs_error *hs_list_threads_with_schedules(const hs_process *process, hs_target *target)
{
    return list_threads(process, target, true);
}

static void close_schedule(void *threads, size_t index)
{
    hs_os_thread *thread = (hs_os_thread *)threads + index;
    if (thread->has_schedule_file)
        hs_close(&thread->schedule_file);
    thread->has_schedule_file = false;
}

void hs_close_schedules(hs_target *target)
{
    bool has_any = false;
    HS_EACH (thread, target->threads)
        has_any |= thread->has_schedule_file;
    if (has_any)
        hs_share_work(close_schedule, target->threads.items, target->threads.count, CLOSING_TIME);
}

static hs_schedule schedule_of(const hs_process *process, const hs_os_thread *thread)
{
    return thread->has_schedule_file ? hs_reread_schedule(thread->schedule_file)
                                     : hs_read_schedule(process, thread->id);
}

/* A switch to a thread is counted at once, and the time that it used when it is switched out or at
 * a tick. */
bool hs_has_run_since_listing(const hs_process *process, const hs_os_thread *thread)
{
    hs_schedule now = schedule_of(process, thread);
    return !now.runs || now.runs != thread->runs || now.cpu_time != thread->cpu_time;
}

typedef struct {
    const hs_process *process;
    const hs_os_thread *threads;
    atomic_bool has_any_run;
} sleep_check;

static void check_if_spared(void *context, size_t index)
{
    sleep_check *check = context;
    const hs_os_thread *thread = &check->threads[index];
    if (!check->has_any_run && thread->is_spared &&
        hs_has_run_since_listing(check->process, thread))
        check->has_any_run = true;
}

bool hs_has_spared_thread_run(const hs_process *process, const hs_target *target)
{
    sleep_check check = {process, target->threads.items, false};
    hs_share_work(check_if_spared, &check, target->threads.count, CHECKING_TIME);
    return check.has_any_run;
}

bool hs_list_thread_again(const hs_process *process, hs_os_thread *thread)
{
    hs_schedule now = schedule_of(process, thread);
    if (!now.runs)
        return false;
    thread->cpu_time = now.cpu_time;
    thread->delay = now.delay;
    thread->runs = now.runs;
    return true;
}

int64_t hs_predict_wake(const hs_process *process, hs_target *target, const hs_os_thread *thread)
{
    hs_futex_wait wait = hs_read_futex_wait(process, thread->id);
    struct timespec end;
    if (wait.is_waiting && !wait.has_timeout)
        return INT64_MAX;
    if (!wait.is_waiting || !wait.instant ||
        !hs_target_read(target, wait.instant, &end, sizeof end))
        return 0;
    double left = (double)end.tv_sec + (double)end.tv_nsec / 1e9 - hs_seconds(hs_clock(wait.clock));
    return hs_now() + hs_timeout(left);
}

/* The C library gives the kernel the head of each thread's list of robust mutexes. */
hs_address hs_peek_into_pthread(const hs_os_thread *thread)
{
    uintptr_t head = 0;
    size_t size;
    return syscall(SYS_get_robust_list, thread->id, &head, &size) == 0 ? head : 0;
}
