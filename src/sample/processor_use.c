#include "sample/processor_use.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SCHED_SIZE 4096
/* Any more would draw the share of a control group away from the JVM's threads in it. */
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
    char text[128], *rest = text;
    hs_read_kept_file(files, HS_TASK_SCHEDSTAT, text, sizeof text);
    int64_t cpu_time = strtoll(rest, &rest, 10), delay = strtoll(rest, &rest, 10);
    return (hs_schedule){cpu_time, delay, strtoll(rest, NULL, 10)};
}

/* What follows the colon in the line of `sched` that has that name, or "". */
static const char *sched_value(const char *text, const char *name)
{
    const char *line = strstr(text, name), *colon = line ? strchr(line, ':') : NULL;
    return colon ? colon + 1 : "";
}

/* se.exec_start is in milliseconds, with six decimals. It is set when a thread gets its processor,
 * at each tick, and when it leaves. */
static int64_t last_accounted(const char *sched)
{
    char *point;
    int64_t whole = strtoll(sched_value(sched, "\nse.exec_start"), &point, 10);
    return *point == '.' && whole > 0 && whole < INT64_MAX / HS_SECOND * 1000
               ? whole * HS_MILLISECOND + strtoll(point + 1, NULL, 10)
               : 0;
}

/* Among many runnable threads, an equal share is too little to keep the rate, and leaves a stopped
 * thread waiting for us. Whoever has lowered our priority has meant it. Since Linux 6.12, a shorter
 * slice, which takes no privilege, also spares the wait for the end of another's. */
static void ask_to_run_promptly(void)
{
    scheduling wish = {0};
    int nice = getpriority(PRIO_PROCESS, 0);
    if (nice <= 0 && nice > RAISED_PRIORITY)
        setpriority(PRIO_PROCESS, 0, RAISED_PRIORITY); /* on Linux, of this thread alone */
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0) != 0 || wish.policy != SCHED_OTHER)
        return;
    wish.runtime = SHORTEST_SLICE;
    syscall(SYS_sched_setattr, 0, &wish, 0);
}

hs_arrival hs_begin_arrivals(const hs_process *self)
{
    ask_to_run_promptly();
    hs_arrival arrival = {.files = hs_task_files_of(self, (pid_t)syscall(SYS_gettid))};
    arrival.files.keeps_open = true;
    char text[SCHED_SIZE];
    hs_read_kept_file(&arrival.files, HS_TASK_SCHED, text, sizeof text);
    hs_note_departure(&arrival);
    arrival.can_tell = last_accounted(text) && arrival.schedule.runs;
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
    char text[SCHED_SIZE];
    hs_read_kept_file(&arrival->files, HS_TASK_SCHED, text, sizeof text);
    arrival->instant = last_accounted(text);
    arrival->is_late = now.delay - arrival->schedule.delay > PROMPT_DELAY;
    arrival->schedule = now;
}

int hs_runnable_on(hs_task_files *files)
{
    char text[1024];
    hs_read_kept_file(files, HS_TASK_STAT, text, sizeof text);
    return *hs_stat_field(text, 3) == 'R' ? (int)strtol(hs_stat_field(text, 39), NULL, 10) : -1;
}

static int64_t count_sleeps(const char *sched)
{
    return strtoll(sched_value(sched, "\nnr_voluntary_switches"), NULL, 10);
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

hs_processor_use hs_find_processor_use(hs_task_files *files, hs_switches *switches, int processor,
                                       const hs_arrival *arrival)
{
    char text[SCHED_SIZE];
    hs_read_kept_file(files, HS_TASK_SCHED, text, sizeof text);
    const char *switch_outs = sched_value(text, "\nnr_switches");
    /* The file is also empty once the thread has ended. */
    if (!*switch_outs || !arrival->can_tell)
        return hs_runnable_on(files) < 0 ? HS_OFF_PROCESSOR : HS_RUNNABLE;
    switches->sleeps = count_sleeps(text);
    if (is_switched_in(switches, strtoll(switch_outs, NULL, 10), hs_read_kept_schedule(files)))
        return processor == arrival->processor ? HS_OFF_PROCESSOR : HS_ON_PROCESSOR;
    int64_t gap = arrival->instant - last_accounted(text);
    return processor == arrival->processor && arrival->instant && gap >= 0 && gap <= SWITCH_TIME
               ? HS_DISPLACED
               : HS_OFF_PROCESSOR;
}

bool hs_has_slept_before_stop(hs_task_files *files, const hs_switches *switches)
{
    char text[SCHED_SIZE];
    /* The stop itself counts as one sleep. */
    return hs_read_kept_schedule(files).runs != switches->switch_ins &&
           hs_read_kept_file(files, HS_TASK_SCHED, text, sizeof text) &&
           count_sleeps(text) > switches->sleeps + 1;
}
