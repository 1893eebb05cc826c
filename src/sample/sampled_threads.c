#include "sample/sampled_threads.h"

#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "model/selection.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define KEPT_PAGES 1024
#define STATE_BATCH 64
/* Listing takes at most one part in so many of the time: after a sign of change, and without. */
#define CHANGE_SHARE 50
#define ROUTINE_SHARE 1000
#define LIST_LIFE HS_SECOND
#define FIRST_LISTING_COST 8 /* times a later one's: it alone reads the files of every thread */

/* A directory has two links more than it has entries, which spares reading it. */
static bool has_other_count(const hs_sampled_threads *list)
{
    struct stat status;
    return fstatat(list->process->directory, "task", &status, 0) != 0 ||
           status.st_nlink != list->all.count + 2;
}

static bool is_due(const hs_sampled_threads *list)
{
    hs_vm *vm = list->snapshot->vm;
    int64_t age = hs_now() - list->listed_at;
    if (!list->listings)
        return true;
    if (age < CHANGE_SHARE * list->listing_took)
        return false;
    /* Nothing shows that a thread has been renamed. */
    if (age > LIST_LIFE && (list->name_pattern || age > ROUTINE_SHARE * list->listing_took))
        return true;
    return hs_static(vm, vm->layout.thread_list) != list->list_seen || has_other_count(list);
}

/* One that has started since the first listing has used all of its time during the recording. */
static hs_sampled_thread *new_thread(const hs_sampled_threads *list, const hs_os_thread *os)
{
    hs_sampled_thread *thread = malloc(sizeof *thread);
    if (thread)
        *thread = (hs_sampled_thread){.cpu_time = list->listings ? 0 : os->cpu_time,
                                      .runs = list->listings ? 0 : os->runs,
                                      .ran_at = list->listings || os->state == 'R' ? hs_now() : 0,
                                      .is_selected = list->listings > 0,
                                      .files = hs_task_files_of(list->process, os->id),
                                      .os = *os};
    return thread;
}

static void free_thread(hs_sampled_thread *thread)
{
    hs_close_task_files(&thread->files);
    free(thread);
}

/* Reads the files only of threads that are new. Those go to the target's list. */
static hs_error *find_tasks(hs_sampled_threads *list, const hs_map *known, hs_arena *scratch,
                            hs_map *living)
{
    const hs_process *process = list->process;
    hs_target *target = list->snapshot->target;
    if (process->status.is_nested && !process->status.lists_inner_id) {
        HS_TRY(hs_live_list_threads(process, target)); /* which searches for their inner ids */
        HS_EACH (os, target->threads)
            hs_map_put(scratch, living, (uint64_t)os->id, list);
        return NULL;
    }
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    if (!tasks)
        return hs_fail_errno(errno, NULL, "cannot list the threads of process %d", process->pid);
    target->threads.count = 0;
    for (pid_t id; (id = hs_next_id(tasks));)
        if (hs_map_get(known, (uint64_t)id) || hs_live_add_thread(process, target, id))
            hs_map_put(scratch, living, (uint64_t)id, list);
    return NULL;
}

static hs_error *follow_tasks(hs_sampled_threads *list, hs_arena *scratch)
{
    hs_map known = {0}, living = {0};
    HS_EACH (thread, list->all)
        hs_map_put(scratch, &known, (uint64_t)(*thread)->os.id, *thread);
    HS_TRY(find_tasks(list, &known, scratch, &living));
    size_t kept = 0;
    HS_EACH (thread, list->all) {
        if (hs_map_get(&living, (uint64_t)(*thread)->os.id)) {
            list->all.items[kept++] = *thread;
            continue;
        }
        if ((*thread)->account.kind == HS_ACCOUNT_SAMPLED)
            (*thread)->account.kind = HS_ACCOUNT_ENDED;
        if (list->ledger)
            hs_ledger_close(list->ledger, &(*thread)->account);
        free_thread(*thread);
    }
    list->all.count = kept;
    HS_EACH (os, list->snapshot->target->threads) {
        if (hs_map_get(&known, (uint64_t)os->id))
            continue;
        hs_sampled_thread *thread = new_thread(list, os);
        if (!thread || !HS_PUSH(&list->arena, list->all, thread)) {
            free(thread);
            return hs_out_of_memory();
        }
    }
    return NULL;
}

/* Replaces each address with the field of `size` bytes that lies `offset` from it, or with 0. To go
 * through the page cache would copy a page for each. */
static void follow_field(hs_target *target, hs_addresses *values, uint64_t offset, size_t size,
                         hs_transfer *transfers)
{
    for (size_t i = 0; i < values->count; i++) {
        transfers[i] = (hs_transfer){values->items[i] + offset, &values->items[i], size, false};
        values->items[i] = 0;
    }
    target->operations->read(target, transfers, values->count);
}

/* If the JVM's list changes while it is read, each thread keeps what it had. */
static void find_java_threads(hs_sampled_threads *list, hs_arena *scratch)
{
    hs_vm *vm = list->snapshot->vm;
    hs_addresses addresses;
    bool is_whole = hs_java_thread_addresses(vm, scratch, &addresses);
    hs_addresses ids = addresses;
    ids.items = hs_arena_copy(scratch, addresses.items, addresses.count, sizeof *ids.items);
    hs_transfer *transfers = hs_arena_array(scratch, addresses.count, sizeof *transfers);
    if (!ids.items || !transfers)
        return;
    hs_target *target = list->snapshot->target;
    follow_field(target, &ids, vm->layout.thread_osthread.at, sizeof(hs_address), transfers);
    follow_field(target, &ids, vm->layout.os_thread_id.at, sizeof(pid_t), transfers);
    hs_map by_id = {0};
    for (size_t i = 0; i < ids.count; i++)
        hs_map_put(scratch, &by_id, ids.items[i], &addresses.items[i]);
    HS_EACH (item, list->all) {
        hs_sampled_thread *thread = *item;
        const hs_address *found = hs_map_get(&by_id, (uint64_t)thread->os.inner_id);
        hs_address address = found ? *found : 0;
        if (address == thread->address || (!found && !is_whole))
            continue;
        thread->address = address;
        thread->has_been_java = true;
        thread->is_idle = false;
    }
}

/* By the address of each JavaThread, its model: with a name, but no stack. */
static hs_map read_names(hs_sampled_threads *list, hs_arena *scratch, hs_arena *results)
{
    hs_snapshot *snapshot = list->snapshot;
    hs_map models = {0};
    snapshot->target->threads.count = 0;
    HS_EACH (thread, list->all)
        HS_PUSH(&snapshot->target->arena, snapshot->target->threads, (*thread)->os);
    hs_snapshot_start_over(snapshot, results, 0);
    hs_walk_stacks(&snapshot->reader, &snapshot->threads);
    HS_EACH (thread, snapshot->threads)
        hs_map_put(scratch, &models, thread->address, thread->model);
    return models;
}

static bool matches(const char *pattern, const hs_map *models, const hs_sampled_thread *thread)
{
    const hs_os_thread *os = &thread->os;
    const hs_thread *model = hs_map_get(models, thread->address);
    hs_thread foreign = {
        .name = os->name, .nid = os->inner_id, .host_nid = os->id, .number = HS_UNKNOWN};
    return hs_is_selected(&(hs_view){.thread = pattern}, model ? model : &foreign);
}

/* A new thread has its parent's name until it sets its own. */
static void read_system_name(const hs_process *process, hs_os_thread *os)
{
    char text[sizeof os->name + 1];
    if (hs_read_task_file(process, os->id, "comm", text, sizeof text))
        snprintf(os->name, sizeof os->name, "%.*s", (int)strlen(text) - 1, text);
}

static void select_threads(hs_sampled_threads *list, hs_arena *scratch, hs_arena *results)
{
    hs_map models = list->name_pattern ? read_names(list, scratch, results) : (hs_map){0};
    list->selected.count = 0;
    HS_EACH (item, list->all) {
        hs_sampled_thread *thread = *item;
        if (!thread->address)
            read_system_name(list->process, &thread->os);
        bool was_selected = thread->is_selected;
        thread->is_selected = !list->name_pattern || matches(list->name_pattern, &models, thread);
        if (thread->is_selected)
            HS_PUSH(&list->arena, list->selected, thread);
        if (thread->is_selected == was_selected || !list->listings)
            continue;
        /* Only the time for which it has had a matching name is counted. */
        if (list->ledger)
            hs_ledger_close(list->ledger, &thread->account);
        hs_close_task_files(&thread->files);
        thread->cpu_time = hs_live_thread_time(list->process, thread->os.id);
        thread->sampled_cpu_time = 0;
        thread->ran_at = hs_now();
        thread->is_idle = false;
    }
}

hs_error *hs_list_sampled_threads(hs_sampled_threads *list, hs_arena *results)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_vm *vm = list->snapshot->vm;
    int64_t start = hs_clock(CLOCK_THREAD_CPUTIME_ID);
    hs_memory_forget(&vm->memory);
    list->list_seen = hs_static(vm, vm->layout.thread_list);
    hs_error *error = follow_tasks(list, &scratch);
    find_java_threads(list, &scratch);
    select_threads(list, &scratch, results);
    int64_t took = hs_clock(CLOCK_THREAD_CPUTIME_ID) - start;
    list->listing_took = list->listings ? took : took / FIRST_LISTING_COST;
    list->listed_at = hs_now();
    list->listings++;
    bool has_failed = scratch.failed || list->arena.failed || list->snapshot->target->arena.failed;
    return error || !has_failed ? error : hs_out_of_memory();
}

hs_error *hs_update_sampled_threads(hs_sampled_threads *list, hs_arena *results)
{
    hs_memory *memory = &list->snapshot->vm->memory;
    if (memory->pages.count > KEPT_PAGES)
        hs_memory_empty(memory);
    else
        hs_memory_forget(memory);
    return is_due(list) ? hs_list_sampled_threads(list, results) : NULL;
}

void hs_read_thread_states(hs_vm *vm, hs_sampled_thread *const *threads, size_t count)
{
    hs_transfer transfers[STATE_BATCH];
    for (size_t next = 0; next < count;) {
        size_t used = 0;
        for (; used < STATE_BATCH && next < count; next++) {
            hs_sampled_thread *thread = threads[next];
            if (thread->address)
                transfers[used++] = (hs_transfer){thread->address + vm->layout.thread_state.at,
                                                  &thread->state, sizeof thread->state, false};
        }
        vm->memory.target->operations->read(vm->memory.target, transfers, used);
    }
}

void hs_sampled_threads_free(hs_sampled_threads *list)
{
    HS_EACH (thread, list->all)
        free_thread(*thread);
    hs_arena_free(&list->arena);
}
