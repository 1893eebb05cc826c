#include "query/thread_query.h"

#include "base/clock.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/vm_threads.h"
#include "hotspot/values/collections.h"
#include "query/crash.h"
#include "query/dump_notes.h"
#include "query/native_frames.h"
#include "snapshot/settle.h"

#define PREPARING_WALK_TIME (2 * HS_SECOND)

static const hs_value_limits limits_of_locals = {
    .string_length = 256, .value_count = 2000000, .counting_steps = 256};

_Static_assert(offsetof(hs_thread_query, base) == 0, "the steps cast the one to the other");

static bool wants_virtual_threads(const hs_thread_query *query, const hs_snapshot *snapshot)
{
    return query->flags & HS_DUMP_VIRTUAL && snapshot->vm->layout.thread_vthread.exists;
}

static void set_up_reader(hs_thread_query *query, hs_snapshot *snapshot)
{
    snapshot->reader.wants_allocations = query->flags & HS_DUMP_EXTENDED;
    snapshot->reader.wants_mounted_frames = query->flags & HS_DUMP_VITALS;
    query->locals = (hs_value_reader){.reader = &snapshot->reader, .limits = limits_of_locals};
    snapshot->reader.locals = query->flags & HS_DUMP_LOCALS ? &query->locals : NULL;
}

static void walk_stacks(hs_thread_query *query, hs_snapshot *snapshot, hs_java_threads *threads)
{
    set_up_reader(query, snapshot);
    hs_walk_stacks(&snapshot->reader, threads);
}

/* The search for classes starts from one that a stack has shown. */
static void find_virtual_classes(hs_thread_query *query, hs_snapshot *snapshot)
{
    if (wants_virtual_threads(query, snapshot))
        query->virtuals.classes = hs_find_virtual_classes(&snapshot->reader);
    query->is_prepared = true;
}

static bool may_have_virtual_threads(const hs_thread_query *query, hs_snapshot *snapshot)
{
    return wants_virtual_threads(query, snapshot) &&
           hs_find_virtual_use(&snapshot->reader) != HS_VIRTUAL_UNUSED;
}

static void prepare(hs_query *base, hs_snapshot *snapshot)
{
    hs_thread_query *query = (hs_thread_query *)base;
    if (query->flags & HS_DUMP_LOCALS) {
        hs_snapshot_discard(snapshot, base->results);
        hs_prepare_collections(&snapshot->reader);
    }
    if (!(query->flags & (HS_DUMP_LOCKS | HS_DUMP_VIRTUAL)))
        return;
    hs_snapshot_start_over(snapshot, base->results, hs_now() + PREPARING_WALK_TIME);
    walk_stacks(query, snapshot, &snapshot->threads);
    find_virtual_classes(query, snapshot);
    bool may_have_virtual = may_have_virtual_threads(query, snapshot);
    base->can_read_copy = !(query->flags & HS_DUMP_LOCKS) && !may_have_virtual;
    base->least_pause = may_have_virtual ? hs_prepare_virtual(&query->virtuals, snapshot) : 0;
    query->has_left_out_values |= query->virtuals.scan.store && query->locals.is_spent;
    if (query->flags & HS_DUMP_LOCKS) {
        hs_await_end_of_collection(snapshot->vm);
        hs_memory_forget(&snapshot->vm->memory);
        hs_snapshot_start_over(snapshot, base->results, INT64_MAX);
        hs_search_locks_ahead(&snapshot->reader, &snapshot->threads, snapshot->limit.duration,
                              &query->locks);
    }
}

static hs_native *native_of(hs_thread_query *query, hs_snapshot *snapshot)
{
    query->native.memory = &snapshot->vm->memory;
    query->native.results = &query->routines->arena;
    return &query->native;
}

static void read_ahead(hs_query *base, hs_snapshot *snapshot, hs_java_threads *threads)
{
    hs_thread_query *query = (hs_thread_query *)base;
    walk_stacks(query, snapshot, threads);
    if (query->flags & HS_DUMP_MIXED)
        hs_unwind_java_sleepers(snapshot, native_of(query, snapshot), threads);
}

static void read_others_ahead(hs_query *base, hs_snapshot *snapshot)
{
    hs_thread_query *query = (hs_thread_query *)base;
    if (query->flags & HS_DUMP_MIXED)
        hs_unwind_other_sleepers(snapshot, native_of(query, snapshot));
}

static void rehearse(hs_query *base, hs_snapshot *snapshot, hs_java_threads threads)
{
    hs_thread_query *query = (hs_thread_query *)base;
    set_up_reader(query, snapshot);
    (snapshot->reads_late ? hs_touch_stacks : hs_walk_stacks)(&snapshot->reader, &threads);
    may_have_virtual_threads(query, snapshot); /* for its pages */
    if (hs_snapshot_is_live(snapshot) && !snapshot->is_frozen)
        hs_keep_first_look(&query->first_look, &threads, snapshot->denial != NULL);
}

static void fetch_for_finish(hs_query *base, hs_snapshot *snapshot)
{
    if (((hs_thread_query *)base)->flags & HS_DUMP_MIXED)
        hs_fetch_native_stacks(snapshot);
}

static void read_heap(hs_thread_query *query, hs_snapshot *snapshot)
{
    hs_dump *dump = query->dump;
    bool is_collecting = hs_is_collecting(snapshot->vm);
    if (is_collecting)
        hs_add_shortfall(dump, "a garbage collection is under way, so objects may be half moved: "
                               "frames are right, but thread names and locks may not be");
    bool reads_virtual = may_have_virtual_threads(query, snapshot);
    if (reads_virtual && is_collecting)
        hs_dump_add_gap(dump, "virtual threads cannot be read during a collection");
    else if (reads_virtual)
        hs_read_virtual(&query->virtuals, snapshot, dump);
    if (!(query->flags & HS_DUMP_LOCKS))
        return;
    if (is_collecting)
        hs_dump_add_gap(dump, "ownable synchronizers cannot be searched for during a collection");
    else if (!hs_read_synchronizers(&snapshot->reader, &snapshot->threads,
                                    &query->virtuals.in_pause, &query->locks))
        hs_add_shortfall(dump, "not all of the heap could be searched in a short pause: ownable "
                               "synchronizers may be missing");
}

/* Only what stood still can be shown of a JVM that could not be stopped. */
static void keep_what_stood_still(hs_thread_query *query, hs_snapshot *snapshot)
{
    hs_dump *dump = query->dump;
    hs_note_denial(snapshot, dump);
    hs_drop_moved_stacks(&query->first_look, &snapshot->threads);
    /* Stacks in the heap could be moved or rewritten under us. */
    if (query->flags & HS_DUMP_VIRTUAL && query->virtuals.classes.containers)
        hs_dump_add_gap(dump, "virtual threads are left out%s: they cannot be read while they run",
                        query->virtuals.scan.store ? " if they were mounted" : "");
    query->flags &= ~(unsigned)HS_DUMP_VIRTUAL;
}

static void read_dump(hs_query *base, hs_snapshot *snapshot)
{
    hs_thread_query *query = (hs_thread_query *)base;
    hs_dump *dump = query->dump;
    hs_dump_clear(dump);
    query->virtuals.in_pause = (hs_threads){0};
    query->virtuals.was_read = query->virtuals.is_added = false;
    query->locks.of_others.count = 0;
    walk_stacks(query, snapshot, &snapshot->threads);
    HS_EACH (thread, snapshot->threads)
        HS_PUSH(&dump->arena, dump->threads, thread->model);
    dump->knows_waits = dump->has_lock_data = true;
    if (!query->is_prepared)
        find_virtual_classes(query, snapshot);
    if (snapshot->denial)
        keep_what_stood_still(query, snapshot);
    if (snapshot->heap_time)
        snapshot->reader.deadline =
            hs_within_pause(&snapshot->vm->memory, hs_now() + snapshot->heap_time);
    read_heap(query, snapshot);
}

static bool has_readable_thread(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->frames.count || (*thread)->end != HS_END_UNREADABLE)
            return true;
    return false;
}

/* The threads that run no Java code, a crash, and with -m the native frames of all. False if memory
 * ran out. */
static bool add_native_side(hs_thread_query *query, hs_snapshot *snapshot)
{
    hs_dump *dump = query->dump;
    bool is_mixed = query->flags & HS_DUMP_MIXED;
    hs_native *native = native_of(query, snapshot);
    hs_threads others = hs_read_non_java_threads(&snapshot->reader, &snapshot->threads, is_mixed);
    hs_insert_threads(dump, snapshot->threads.count, &others);
    hs_describe_crash(snapshot, native, is_mixed ? HS_ALL_LINES : HS_CHEAP_LINES, dump);
    size_t broken = is_mixed ? hs_add_native_frames(snapshot, native, &others, HS_NAME_NOW) : 0;
    if (broken)
        hs_dump_add_gap(dump, "native frames may be missing in %zu thread%s, where it says so",
                        broken, broken == 1 ? "" : "s");
    return !native->arena.failed && !native->results->failed;
}

static hs_virtual_coverage find_virtual_coverage(const hs_thread_query *query,
                                                 hs_snapshot *snapshot)
{
    static const hs_virtual_coverage without_listing[] = {
        [HS_VIRTUAL_USE_UNKNOWN] = HS_VIRTUAL_UNKNOWN,
        [HS_VIRTUAL_UNUSED] = HS_VIRTUAL_LISTED,
        [HS_VIRTUAL_USED] = HS_VIRTUAL_LEFT_OUT,
    };
    if (wants_virtual_threads(query, snapshot))
        return HS_VIRTUAL_LISTED;
    return without_listing[hs_find_virtual_use(&snapshot->reader)];
}

static void add_virtual_threads(hs_thread_query *query)
{
    hs_add_virtual(&query->virtuals, query->flags & HS_DUMP_LOCKS ? &query->locks : NULL,
                   query->dump);
}

static bool needs_another_pause(hs_query *base)
{
    hs_thread_query *query = (hs_thread_query *)base;
    if (!query->virtuals.scan.store)
        return false;
    add_virtual_threads(query);
    return hs_doubt_deadlocks(&query->virtuals, query->dump);
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    hs_thread_query *query = (hs_thread_query *)base;
    hs_dump *dump = query->dump;
    if (!has_readable_thread(dump))
        return hs_fail(HS_ERROR_BAD_INPUT, "It may be still starting, or already shutting down.",
                       "the JVM of %s has no Java thread that can be read",
                       snapshot->target->description);
    if (hs_snapshot_is_live(snapshot))
        hs_confirm_safepoint_blame(&query->first_look, &snapshot->threads, snapshot->vm);
    hs_note_losses(snapshot, dump);
    if (query->locals.is_spent || query->has_left_out_values)
        hs_dump_add_gap(dump, "the frames have more than %zu values: the rest are left out",
                        limits_of_locals.value_count);
    if (query->locals.unreadable)
        hs_dump_add_gap(dump, "some of the objects that frames refer to cannot be read");
    bool has_memory = add_native_side(query, snapshot);
    add_virtual_threads(query);
    hs_finish_virtual(&query->virtuals, dump);
    dump->virtual_threads = find_virtual_coverage(query, snapshot);
    hs_describe_snapshot(snapshot, dump);
    hs_note_troubled_threads(dump);
    hs_dump_borrow(dump, &query->early);
    hs_dump_borrow(dump, &query->routines);
    return has_memory && !dump->arena.failed && !snapshot->reader.scratch.failed
               ? NULL
               : hs_out_of_memory();
}

hs_error *hs_thread_query_init(hs_thread_query *query, hs_source source, unsigned flags)
{
    static const hs_query_steps steps = {.prepare = prepare,
                                         .read = read_dump,
                                         .needs_another_pause = needs_another_pause,
                                         .finish = finish,
                                         .read_ahead = read_ahead,
                                         .read_others_ahead = read_others_ahead,
                                         .rehearse = rehearse,
                                         .fetch_for_finish = fetch_for_finish};
    if (!(query->dump = hs_dump_create(source)) || !(query->early = hs_dump_create(source)) ||
        !(query->routines = hs_dump_create(source)))
        return hs_out_of_memory();
    query->flags = flags;
    query->base = (hs_query){
        .steps = &steps,
        .results = &query->dump->arena,
        /* What to copy of the heap is not known until the threads have been walked. */
        .can_read_copy = !(flags & (HS_DUMP_LOCKS | HS_DUMP_VIRTUAL)),
        .can_read_late = !(flags & (HS_DUMP_LOCALS | HS_DUMP_MIXED)),
        .needs_all_registers = flags & HS_DUMP_MIXED,
        /* Other threads can change the objects that a sleeper's locals lead to. */
        .early_results = flags & HS_DUMP_LOCALS ? NULL : &query->early->arena,
    };
    return NULL;
}

void hs_thread_query_free(hs_thread_query *query)
{
    hs_arena_free(&query->first_look.arena);
    hs_lock_search_free(&query->locks);
    hs_virtual_scan_free(&query->virtuals.scan);
    hs_native_free(&query->native);
    hs_dump_free(query->routines);
    hs_dump_free(query->early);
    hs_dump_free(query->dump);
}
