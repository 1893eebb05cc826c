#include "sample/processor_use.h"

#include "base/clock.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RAISED_PRIORITY (-10)
#define SHORTEST_SLICE (100 * HS_MICROSECOND)
#define PROMPT_DELAY (20 * HS_MICROSECOND)
/* The processor's clock may be read once for the thread that leaves, and again for us. */
#define SWITCH_TIME (5 * HS_MICROSECOND)

/* struct sched_attr, which older C libraries lack. */
typedef struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
} scheduling;

hs_schedule hs_read_kept_schedule(hs_task_files *files)
{
    char text[HS_SCHEDSTAT_SIZE];
    hs_read_kept_file(files, HS_TASK_SCHEDSTAT, text, sizeof text);
    return hs_parse_schedule(text);
}

static int64_t read_exec_start(hs_task_files *files)
{
    char text[HS_SCHED_SIZE];
    hs_read_kept_file(files, HS_TASK_SCHED, text, sizeof text);
    return hs_parse_last_run(text);
}

/* Whoever has lowered our priority has meant it. */
static void raise_priority(void)
{
    int nice = getpriority(PRIO_PROCESS, 0);
    if (nice <= 0 && nice > RAISED_PRIORITY)
        setpriority(PRIO_PROCESS, 0, RAISED_PRIORITY); /* on Linux, of this thread alone */
}

/* Since Linux 6.12, a thread with a shorter slice need not wait for the end of another's. That
 * takes no privilege, and gives it no more of the processor. */
static void ask_for_short_slices(void)
{
    scheduling wish = {0};
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0) != 0 || wish.policy != SCHED_OTHER)
        return;
    wish.runtime = SHORTEST_SLICE;
    syscall(SYS_sched_setattr, 0, &wish, 0);
}

hs_arrival hs_begin_arrivals(const hs_process *self, bool is_crowded)
{
    if (is_crowded)
        raise_priority();
    ask_for_short_slices();
    hs_arrival arrival = {.files = hs_task_files_of(self, (pid_t)syscall(SYS_gettid))};
    arrival.files.keeps_open = true;
    hs_note_departure(&arrival);
    arrival.can_tell = read_exec_start(&arrival.files) && arrival.schedule.runs;
    return arrival;
}

void hs_note_departure(hs_arrival *arrival)
{
    arrival->schedule = hs_read_kept_schedule(&arrival->files);
    arrival->instant = 0;
}

void hs_note_arrival(hs_arrival *arrival)
{
    hs_schedule now = hs_read_kept_schedule(&arrival->files);
    arrival->processor = sched_getcpu();
    if (now.runs == arrival->schedule.runs)
        return;
    arrival->instant = read_exec_start(&arrival->files);
    arrival->is_late = now.delay - arrival->schedule.delay > PROMPT_DELAY;
    arrival->schedule = now;
}

int hs_runnable_on(hs_task_files *files)
{
    char text[1024];
    hs_read_kept_file(files, HS_TASK_STAT, text, sizeof text);
    return *hs_stat_field(text, 3) == 'R' ? (int)strtol(hs_stat_field(text, 39), NULL, 10) : -1;
}

/* `sched` has them too, but `status` has them last, so they are fresher. -1 if it lacks them. */
static int64_t count_switch_outs(hs_task_files *files, int64_t *sleeps)
{
    char text[HS_TASK_STATUS_SIZE];
    hs_read_kept_file(files, HS_TASK_STATUS, text, sizeof text);
    *sleeps = hs_parse_sleeps(text);
    int64_t preemptions = hs_number_after(text, "\nnonvoluntary_ctxt_switches:");
    return *sleeps < 0 || preemptions < 0 ? -1 : *sleeps + preemptions;
}

/* A thread is on a processor when it has been switched in once more than out. The kernel misses the
 * switch-in of one that was preempted on its way to sleep, so that difference can drift down. */
static bool is_switched_in(hs_switches *switches, int64_t switch_outs, hs_schedule now)
{
    int64_t lead = now.runs - switch_outs;
    bool has_stayed = switches->switch_ins && switch_outs == switches->switch_outs &&
                      now.cpu_time > switches->cpu_time;
    if (lead - has_stayed + switches->uncounted < 0)
        switches->uncounted = has_stayed - lead;
    switches->switch_ins = now.runs;
    switches->switch_outs = switch_outs;
    switches->cpu_time = now.cpu_time;
    return lead + switches->uncounted == 1;
}

static hs_processor_use find_use_of_ours(hs_task_files *files, const hs_arrival *arrival)
{
    int64_t left_at = read_exec_start(files), gap = arrival->instant - left_at;
    if (!left_at) /* it has yet to run, or has ended */
        return HS_OFF_PROCESSOR;
    return arrival->instant && gap >= 0 && gap <= SWITCH_TIME ? HS_DISPLACED : HS_OFF_PROCESSOR;
}

hs_processor_use hs_find_processor_use(hs_task_files *files, hs_switches *switches, int processor,
                                       const hs_arrival *arrival)
{
    if (!arrival->can_tell)
        return HS_RUNNABLE;
    if (processor == arrival->processor)
        return find_use_of_ours(files, arrival);
    int64_t switch_outs = count_switch_outs(files, &switches->sleeps);
    hs_schedule now = hs_read_kept_schedule(files);
    /* Its files are also empty once it has ended. */
    if (switch_outs < 0 || (switch_outs && !now.runs))
        return hs_runnable_on(files) < 0 ? HS_OFF_PROCESSOR : HS_RUNNABLE;
    return is_switched_in(switches, switch_outs, now) ? HS_ON_PROCESSOR : HS_OFF_PROCESSOR;
}

bool hs_has_slept_before_stop(hs_task_files *files, const hs_switches *switches)
{
    int64_t sleeps;
    /* The stop itself counts as one sleep. */
    return hs_read_kept_schedule(files).runs != switches->switch_ins &&
           count_switch_outs(files, &sleeps) >= 0 && sleeps > switches->sleeps + 1;
}
