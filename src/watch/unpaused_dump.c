#include "watch/unpaused_dump.h"

#include "analysis/activity.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/virtual_threads.h"
#include "jvm/examination.h"
#include "model/deadlocks.h"
#include "model/owners.h"
#include "sample/cpu_survey.h"
#include "sample/foreign_thread.h"
#include "snapshot/settle.h"

#define WALKING_TIME (2 * HS_SECOND)

static void read_threads(hs_snapshot *snapshot, hs_dump *dump)
{
    hs_reader *reader = &snapshot->reader;
    hs_snapshot_start_over(snapshot, &dump->arena, hs_now() + WALKING_TIME);
    reader->wants_mounted_frames = true;
    hs_walk_stacks(reader, &snapshot->threads);
    HS_EACH (thread, snapshot->threads)
        HS_PUSH(&dump->arena, dump->threads, thread->model);
    if (snapshot->vm->layout.thread_vthread.exists &&
        hs_find_virtual_use(reader) != HS_VIRTUAL_UNUSED) {
        hs_virtual_classes classes = hs_find_virtual_classes(reader);
        hs_threads found =
            hs_read_virtual_threads(reader, &classes, &snapshot->threads, NULL).threads;
        hs_add_virtual_threads(dump, &found);
        hs_link_owners(dump);
    }
    hs_find_deadlocks(dump, NULL);
    dump->knows_waits = dump->has_lock_data = true;
    dump->virtual_threads = HS_VIRTUAL_LISTED;
    dump->release = snapshot->vm->release;
}

/* As a survey would find it. One that wakes only now and then is mostly found asleep. */
static void describe_use(const hs_thread_table *table, const hs_watched_thread *watched,
                         hs_thread *thread)
{
    int64_t wakes = watched->change.runs;
    double window = hs_seconds(table->elapsed);
    thread->wakes = watched->os.runs;
    thread->still_seconds = hs_seconds(table->read_at - watched->still_since);
    if (window <= 0)
        return;
    thread->cpu_percent = 100 * hs_seconds(watched->change.cpu_time) / window;
    thread->wants_cpu = hs_wanted_cpu(table, watched, HS_WANTING_PERCENT);
    thread->wake_period = wakes > 0 ? window / (double)wakes : thread->still_seconds;
    if (wakes > 0 && wakes <= HS_QUIET_WAKES && thread->cpu_percent < 1)
        thread->still_seconds = thread->wake_period / 2;
}

static void describe_uses(const hs_thread_table *table, hs_dump *dump)
{
    hs_map listed = {0};
    HS_EACH (thread, dump->threads)
        if (!(*thread)->is_virtual && (*thread)->host_nid > 0)
            hs_map_put(&dump->arena, &listed, (uint64_t)(*thread)->host_nid, *thread);
    HS_EACH (watched, table->threads) {
        hs_thread *thread = hs_map_get(&listed, (uint64_t)watched->os.id);
        /* The collector's threads tell how busy it is. */
        if (!thread && watched->change.cpu_time &&
            (thread = hs_new_foreign_thread(&dump->arena, &watched->os)))
            HS_PUSH(&dump->arena, dump->threads, thread);
        if (thread)
            describe_use(table, watched, thread);
    }
}

static void note_roles(hs_thread_table *table, const hs_dump *dump)
{
    HS_EACH (watched, table->threads)
        watched->is_background = true;
    HS_EACH (item, dump->threads) {
        const hs_thread *thread = *item;
        hs_watched_thread *watched = hs_watched_thread_of(table, thread->host_nid);
        if (!watched || thread->is_virtual || !thread->is_java)
            continue;
        watched->is_carrier = hs_is_carrier(thread);
        watched->is_background =
            thread->is_daemon && !watched->is_carrier && !hs_is_pool_worker(thread);
    }
}

hs_error *hs_take_unpaused_dump(hs_jvm *jvm, hs_thread_table *table, hs_dump **result)
{
    hs_snapshot *snapshot = jvm->probed;
    HS_AUTO_DUMP hs_dump *dump = hs_dump_create(HS_SOURCE_PROCESS);
    if (!dump)
        return hs_out_of_memory();
    hs_await_end_of_collection(snapshot->vm);
    hs_memory_forget(&snapshot->vm->memory);
    hs_lend_threads(table, snapshot->target);
    read_threads(snapshot, dump);
    describe_uses(table, dump);
    HS_TRY(hs_examine(jvm, HS_DUMP_VITALS, NULL, dump));
    note_roles(table, dump);
    *result = hs_dump_take(&dump);
    return NULL;
}
