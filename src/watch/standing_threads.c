#include "watch/standing_threads.h"

#include "analysis/activity.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"

#define WALKING_TIME HS_SECOND
#define FIRST_AGE (900 * HS_MILLISECOND) /* one probe's interval, whatever its jitter */

static bool has_come_to_rest(const hs_watched_thread *thread)
{
    return thread->change.runs <= HS_QUIET_WAKES && thread->os.runs != thread->runs_when_walked;
}

static void place_new_threads(hs_thread_table *table, hs_snapshot *snapshot, hs_arena *results)
{
    bool has_new = false;
    HS_EACH (thread, table->threads)
        has_new |= !thread->is_placed && (has_come_to_rest(thread) || thread->sleeps >= 0);
    if (!has_new)
        return;
    hs_lend_threads(table, snapshot->target);
    hs_snapshot_start_over(snapshot, results, INT64_MAX);
    HS_EACH (java, snapshot->threads)
        if (java->os)
            hs_watched_thread_of(table, java->os->id)->address = java->address;
    /* A thread enters the VM's list a moment after it has started. */
    HS_EACH (thread, table->threads)
        thread->is_placed = thread->address || thread->os.age > HS_SECOND;
}

static void note_place(hs_watched_thread *thread, const hs_thread *model)
{
    uint64_t place = hs_is_idle(model) || !model->frames.count ? 0 : hs_key_of_stack(model);
    if (place != thread->place)
        thread->place_since = thread->still_since;
    thread->place = place;
    thread->runs_when_walked = thread->os.runs;
}

static void walk_those_at_rest(hs_thread_table *table, hs_snapshot *snapshot, hs_arena *results)
{
    hs_reader *reader = &snapshot->reader;
    hs_addresses addresses = {0};
    HS_LIST(hs_watched_thread *) chosen = {0};
    hs_snapshot_discard(snapshot, results);
    snapshot->target->threads.count = 0;
    HS_EACH (thread, table->threads)
        if (thread->change.runs > HS_QUIET_WAKES)
            thread->place = 0;
        else if (thread->address && has_come_to_rest(thread) && HS_PUSH(results, chosen, thread))
            HS_PUSH(results, addresses, thread->address);
    reader->deadline = hs_now() + WALKING_TIME;
    hs_read_thread_structs(reader, &addresses, &snapshot->threads);
    hs_walk_stacks(reader, &snapshot->threads);
    for (size_t i = 0; i < snapshot->threads.count && i < chosen.count; i++)
        note_place(chosen.items[i], snapshot->threads.items[i].model);
}

static bool has_reached(const hs_thread_table *table, int64_t since, int64_t age)
{
    return table->read_at - since >= age && table->read_at - table->elapsed - since < age;
}

/* These are the ages of analysis/graph/stuck.c. */
static bool has_come_of_age(const hs_thread_table *table, int64_t since, int64_t stuck_after)
{
    return has_reached(table, since, FIRST_AGE) || has_reached(table, since, stuck_after / 4) ||
           has_reached(table, since, stuck_after);
}

bool hs_has_wait_come_of_age(hs_thread_table *table, hs_snapshot *snapshot, hs_arena *results,
                             int64_t stuck_after)
{
    hs_memory_forget(&snapshot->vm->memory);
    place_new_threads(table, snapshot, results);
    walk_those_at_rest(table, snapshot, results);
    int64_t carried_at = 0;
    HS_EACH (thread, table->threads) {
        if (thread->place && (has_come_of_age(table, thread->place_since, stuck_after) ||
                              has_reached(table, thread->still_since, stuck_after)))
            return true;
        if (thread->is_carrier && thread->still_since > carried_at)
            carried_at = thread->still_since;
    }
    /* Any virtual thread may have come to stand when a carrier last ran. */
    return carried_at && has_come_of_age(table, carried_at, stuck_after);
}
