#include "watch/thread_table.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "sample/cpu_survey.h"
#include "waits/spin_watch.h"

#include <errno.h>

/* From here on a thread's sleeps are counted, so that the next probe has them to compare with. */
#define STIRRING_PERCENT 20
#define SMALL_PERCENT 20 /* of a processor; few threads get more, so those are always read */

static int open_schedule(const hs_process *process, pid_t id)
{
    int schedule = hs_open_schedule(process, id);
    if (schedule >= hs_kept_descriptor_limit())
        hs_close(&schedule);
    return schedule;
}

static hs_watched_thread new_thread(const hs_process *process, const hs_os_thread *os,
                                    int64_t still_since)
{
    return (hs_watched_thread){*os, open_schedule(process, os->id), .still_since = still_since,
                               .sleeps = -1};
}

static hs_error *index_threads(hs_thread_table *table)
{
    table->by_id = (hs_map){0};
    HS_EACH (thread, table->threads)
        hs_map_put(&table->arena, &table->by_id, (uint64_t)thread->os.id, thread);
    return table->arena.failed ? hs_out_of_memory() : NULL;
}

/* The kernel knows for how long they have slept before we came. */
static hs_error *list_first(hs_thread_table *table, const hs_process *process)
{
    HS_AUTO_CPU_SURVEY hs_cpu_survey survey = {0};
    HS_TRY(hs_survey_cpu(process, 0, &survey));
    table->read_at = hs_now();
    HS_EACH (os, survey.listing.threads) {
        int64_t slept = hs_timeout(hs_surveyed_sleep(&survey, os));
        HS_PUSH(&table->arena, table->threads, new_thread(process, os, table->read_at - slept));
        table->has_schedules |= os->runs > 0;
    }
    return index_threads(table);
}

static hs_error *list_again(hs_thread_table *table, const hs_process *process)
{
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    if (!tasks)
        return hs_fail_errno(errno, NULL, "cannot list the threads of process %d", process->pid);
    hs_thread_table old = *table;
    hs_target listing = {0};
    table->arena = (hs_arena){0};
    table->threads = (__typeof__(table->threads)){0};
    for (pid_t id; (id = hs_next_id(tasks));) {
        hs_watched_thread *known = hs_watched_thread_of(&old, id);
        const hs_os_thread *os;
        if (known && known->os.has_exited)
            known = NULL;
        if (known && HS_PUSH(&table->arena, table->threads, *known))
            known->schedule = -1;
        else if (!known && (os = hs_live_add_thread(process, &listing, id)))
            HS_PUSH(&table->arena, table->threads, new_thread(process, os, table->read_at));
    }
    hs_arena_free(&listing.arena);
    hs_thread_table_free(&old);
    return index_threads(table);
}

hs_error *hs_update_thread_table(hs_thread_table *table, const hs_process *process)
{
    if (!table->read_at)
        return list_first(table, process);
    int64_t now = hs_now();
    table->elapsed = now - table->read_at;
    table->read_at = now;
    bool has_changed = (size_t)process->status.threads != table->threads.count;
    HS_EACH (thread, table->threads) {
        hs_os_thread *os = &thread->os;
        hs_schedule schedule = thread->schedule >= 0 ? hs_reread_schedule(thread->schedule)
                                                     : hs_read_schedule(process, os->id);
        has_changed |= os->has_exited = schedule.runs < os->runs;
        thread->change = (hs_schedule){schedule.cpu_time - os->cpu_time, schedule.delay - os->delay,
                                       schedule.runs - os->runs};
        if (thread->change.runs || thread->change.cpu_time)
            thread->still_since = now;
        os->cpu_time = schedule.cpu_time;
        os->delay = schedule.delay;
        os->runs = schedule.runs;
        os->age += table->elapsed;
    }
    return has_changed ? list_again(table, process) : NULL;
}

static int64_t count_vm_operations(hs_thread_table *table, const hs_process *process)
{
    int64_t before = table->vm_thread_sleeps;
    HS_EACH (thread, table->threads)
        if (hs_equal(thread->os.name, "VM Thread")) {
            table->vm_thread_sleeps = hs_count_sleeps(process, thread->os.id);
            break;
        }
    return table->vm_thread_sleeps - before;
}

/* One that begins to spin runs for longer at a time, and that is known without another read. */
static bool works_as_before(const hs_watched_thread *thread)
{
    const hs_schedule *then = &thread->when_working, *now = &thread->change;
    return then->runs > 0 && now->runs > 0 &&
           now->cpu_time / now->runs < 2 * (then->cpu_time / then->runs) &&
           now->cpu_time < 2 * then->cpu_time;
}

void hs_find_spinners(hs_thread_table *table, const hs_process *process)
{
    int64_t allowed =
        HS_SLEEPS_ALLOWED + HS_SLEEPS_PER_COLLECTION * count_vm_operations(table, process);
    HS_EACH (thread, table->threads) {
        int64_t sleeps = thread->sleeps, transferred = thread->transferred;
        thread->sleeps = -1;
        thread->may_spin = false;
        if (!hs_wanted_cpu(table, thread, STIRRING_PERCENT) || works_as_before(thread) ||
            (thread->is_placed && !thread->address) || strstr(thread->os.name, "CompilerThre"))
            continue;
        thread->sleeps = hs_count_sleeps(process, thread->os.id);
        thread->transferred = hs_count_transferred(process, thread->os.id);
        bool sleeps_often = sleeps >= 0 && thread->sleeps - sleeps > allowed &&
                            2 * (thread->sleeps - sleeps) > thread->change.runs &&
                            100 * thread->change.cpu_time < SMALL_PERCENT * table->elapsed;
        thread->when_working = sleeps_often ? thread->change : (hs_schedule){0};
        thread->may_spin = sleeps >= 0 && thread->sleeps - sleeps <= allowed &&
                           thread->transferred == transferred &&
                           hs_wanted_cpu(table, thread, HS_WANTING_PERCENT);
    }
}

bool hs_has_restless_thread(const hs_thread_table *table)
{
    HS_EACH (thread, table->threads)
        if (thread->change.runs > HS_QUIET_WAKES && !thread->is_background)
            return true;
    return false;
}

void hs_lend_threads(const hs_thread_table *table, hs_target *target)
{
    target->threads.count = 0;
    HS_EACH (thread, table->threads)
        HS_PUSH(&target->arena, target->threads, thread->os);
}

void hs_thread_table_free(hs_thread_table *table)
{
    HS_EACH (thread, table->threads)
        hs_close(&thread->schedule);
    hs_arena_free(&table->arena);
}
