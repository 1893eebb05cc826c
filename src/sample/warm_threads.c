#include "sample/warm_threads.h"

#include "access/live/live_target.h"
#include "base/clock.h"

#define WARM_TIME (2 * HS_SECOND)
#define SORTING_INTERVAL (500 * HS_MILLISECOND)

static int64_t process_time(const hs_warm_threads *threads)
{
    struct timespec time;
    return threads->has_clock && clock_gettime(threads->clock, &time) == 0
               ? time.tv_sec * HS_SECOND + time.tv_nsec
               : 0;
}

void hs_start_process_clock(hs_warm_threads *threads, const hs_process *process)
{
    threads->has_clock = clock_getcpuclockid(process->pid, &threads->clock) == 0;
    threads->first_time = process_time(threads);
    threads->has_clock = threads->first_time > 0;
}

void hs_read_process_clock(hs_warm_threads *threads)
{
    int64_t used = process_time(threads) - threads->first_time;
    if (used > threads->used_time)
        threads->used_time = used;
}

void hs_sort_by_warmth(hs_warm_threads *threads, const hs_sampled_threads *list)
{
    int64_t now = hs_now();
    if (threads->listings == list->listings && !threads->is_stale &&
        now - threads->sorted_at < SORTING_INTERVAL)
        return;
    threads->warm.count = threads->cold.count = 0;
    HS_EACH (item, list->selected) {
        hs_sampled_thread *thread = *item;
        bool is_warm = thread->ran_at && now - thread->ran_at < WARM_TIME;
        if (thread->files.keeps_open && !is_warm)
            hs_close_task_files(&thread->files);
        thread->is_warm = thread->files.keeps_open = is_warm;
        hs_sampled_list *sorted = is_warm ? &threads->warm : &threads->cold;
        HS_PUSH(&threads->arena, *sorted, thread);
    }
    threads->listings = list->listings;
    threads->is_stale = false;
    threads->sorted_at = now;
}

void hs_warm_up(hs_warm_threads *threads, hs_sampled_thread *thread)
{
    thread->ran_at = hs_now();
    threads->is_stale |= !thread->is_warm;
}

bool hs_read_thread_clock(hs_warm_threads *threads, hs_sampled_thread *thread)
{
    hs_schedule now = hs_read_kept_schedule(&thread->files);
    if (!now.runs)
        now.cpu_time = hs_live_thread_time(thread->files.process, thread->os.id);
    int64_t growth = now.cpu_time - thread->cpu_time;
    if (growth <= 0 && now.runs <= thread->runs)
        return false;
    if (growth > 0) {
        thread->account.cpu_time += growth;
        threads->warm_time += thread->is_warm ? growth : 0;
    }
    thread->account.runs += now.runs > thread->runs ? now.runs - thread->runs : 0;
    thread->cpu_time = now.cpu_time;
    thread->runs = now.runs;
    thread->is_idle = false;
    hs_warm_up(threads, thread);
    return true;
}

int64_t hs_audit_clocks(hs_warm_threads *threads)
{
    /* In this order, what a warm thread uses in between can never pass for a cold one's. */
    hs_read_process_clock(threads);
    HS_EACH (thread, threads->warm)
        hs_read_thread_clock(threads, *thread);
    if (!threads->has_clock)
        return INT64_MAX;
    int64_t growth = threads->used_time - threads->warm_time - threads->cold_time;
    if (growth <= 0)
        return 0;
    threads->cold_time += growth;
    return growth;
}
