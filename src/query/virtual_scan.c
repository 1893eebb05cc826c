/* A collection makes the listed addresses worthless. What was read until then is kept, and the rest
 * is listed again in two halves, and so on until a part fits between two collections. */
#include "query/virtual_scan.h"

#include "access/live/live_threads.h"
#include "base/clock.h"
#include "base/sort.h"
#include "hotspot/heap/oops.h"
#include "hotspot/reader_setup.h"
#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/threads/vm_threads.h"
#include "hotspot/values/object_values.h"
#include "proc/thread_clocks.h"
#include "snapshot/settle.h"

#define SCANNING_TIME (120 * HS_SECOND)
#define FRUITLESS_TIME (5 * HS_SECOND) /* a JVM that does nothing but collect */
#define CACHE_PAGES 8192
#define SETTLING_ROUNDS 3
#define FEW_MEMBERS 8 /* not worth a split */
#define SPLIT_LIMIT 0xffff

typedef struct hs_scanned_thread {
    hs_thread *model;
    uint32_t hashes[HS_MEMBER_LEVELS];
    bool is_unsettled;
} scanned_thread;

typedef struct {
    hs_snapshot *snapshot;
    const hs_virtual_classes *classes;
    hs_virtual_scan *scan;
    hs_value_reader *locals;
    hs_virtual_reader threads;
    pid_t vm_thread; /* or 0 */
    int64_t vm_thread_runs;
    uint64_t epoch;
    hs_arena part_arena;
    int64_t deadline, patience_ends;
} scanner;

static int64_t count_vm_thread_runs(const scanner *state)
{
    return hs_read_schedule(state->snapshot->process, state->vm_thread).runs;
}

static void begin_reader(scanner *state)
{
    hs_snapshot *snapshot = state->snapshot;
    hs_memory_empty(&snapshot->vm->memory);
    state->vm_thread_runs = count_vm_thread_runs(state);
    hs_reader_begin(&snapshot->reader, snapshot->vm, &state->scan->store->arena);
    snapshot->reader.deadline = state->deadline;
    snapshot->threads = (hs_java_threads){0};
    snapshot->reader.locals = state->locals;
    hs_begin_virtual_reader(&state->threads, &snapshot->reader, state->classes);
}

typedef enum { UNCHANGED, CODE_MAY_BE_GONE, OBJECTS_MAY_HAVE_MOVED } change;

/* The cache must be fresh. Code is freed only after a safepoint, and Shenandoah counts only the
 * first safepoint of its cycle. */
static change find_change(scanner *state)
{
    hs_reader *reader = &state->snapshot->reader;
    hs_read_heap_format(reader);
    if (hs_heap_epoch(reader) != state->epoch || hs_is_collecting(reader->vm))
        return OBJECTS_MAY_HAVE_MOVED;
    if (count_vm_thread_runs(state) == state->vm_thread_runs)
        return UNCHANGED;
    return reader->heap.is_shenandoah ? OBJECTS_MAY_HAVE_MOVED : CODE_MAY_BE_GONE;
}

static void leave_for_later(hs_virtual_scan *scan, const uint32_t hashes[HS_MEMBER_LEVELS],
                            uint32_t levels)
{
    HS_PUSH(&scan->arena, scan->unsettled, hs_part_with(hashes, levels));
}

static void keep(scanner *state, const hs_listed_thread *member, hs_thread *model)
{
    hs_virtual_scan *scan = state->scan;
    scanned_thread *entry = HS_NEW(&scan->arena, scanned_thread);
    if (!entry || hs_map_get(&scan->by_number, (uint64_t)model->number))
        return;
    scan->spans_collection |= scan->threads.count && scan->epoch != state->epoch;
    scan->epoch = state->epoch;
    entry->model = model;
    memcpy(entry->hashes, member->hashes, sizeof entry->hashes);
    hs_map_put(&scan->arena, &scan->by_number, (uint64_t)model->number, entry);
    HS_PUSH(&scan->arena, scan->threads, entry);
}

typedef struct {
    enum { PASSED_OVER, IN_MOTION, READ } outcome;
    hs_thread *model;
    uint64_t fingerprint;
} first_look;

static size_t count_troubles(const hs_reader *reader)
{
    return reader->unresolved + reader->loss_count +
           (reader->locals ? reader->locals->unreadable : 0);
}

/* Whatever is amiss with a thread is left for the pause to find, and to report. */
static first_look take_first_look(scanner *state, hs_address object)
{
    hs_reader *reader = &state->snapshot->reader;
    size_t troubles = count_troubles(reader);
    hs_virtual_place place = hs_place_of_virtual_thread(&state->threads, object);
    first_look look = {place == HS_ON_CARRIER ? IN_MOTION : PASSED_OVER, NULL, 0};
    if (hs_map_get(&state->scan->by_number, (uint64_t)hs_thread_number(reader, object)))
        return (first_look){PASSED_OVER, NULL, 0};
    if (place == HS_IN_HEAP)
        look = (first_look){READ, hs_read_virtual_thread(&state->threads, object),
                            hs_fingerprint_virtual_thread(reader, object)};
    if (count_troubles(reader) != troubles ||
        (look.outcome == READ && (!look.model || hs_end_is_failure(look.model->end))))
        look.outcome = IN_MOTION;
    return look;
}

/* That the owner of a lock has ended means something only if it still owns it afterwards. */
static bool is_confirmed(hs_reader *reader, hs_address object, const first_look *look)
{
    const hs_wait *wait = &look->model->wait;
    return hs_fingerprint_virtual_thread(reader, object) == look->fingerprint &&
           (!wait->ended_owner ||
            hs_thread_number(reader, hs_synchronizer_owner(reader, wait->object.address)) ==
                wait->owner_number);
}

static change read_batch(scanner *state, const hs_thread_part *part, hs_thread_listing *members,
                         size_t first, size_t count)
{
    hs_reader *reader = &state->snapshot->reader;
    hs_memory *memory = &reader->vm->memory;
    first_look looks[HS_VIRTUAL_BATCH_SIZE];
    hs_memory_empty(memory);
    hs_prefetch_virtual_threads(reader, members->list.items + first, count);
    for (size_t i = 0; i < count; i++)
        looks[i] = take_first_look(state, members->list.items[first + i].object);
    hs_memory_renew(memory);
    hs_memory_fetch(memory);
    memory->wants_fresh_pages = true;
    for (size_t i = 0; i < count; i++) {
        hs_listed_thread member = members->list.items[first + i];
        if (looks[i].outcome == READ && !is_confirmed(reader, member.object, &looks[i]))
            looks[i].outcome = IN_MOTION;
    }
    for (size_t i = 0; i < count; i++) {
        hs_listed_thread member = members->list.items[first + i];
        if (!hs_list_scoped_threads(reader, member, part, members))
            leave_for_later(state->scan, member.hashes, member.levels);
    }
    memory->wants_fresh_pages = false;
    hs_memory_forget(memory);
    change found = find_change(state);
    for (size_t i = 0; i < count && found == UNCHANGED; i++)
        if (looks[i].outcome == READ)
            keep(state, &members->list.items[first + i], looks[i].model);
        else if (looks[i].outcome == IN_MOTION)
            leave_for_later(state->scan, members->list.items[first + i].hashes, HS_MEMBER_LEVELS);
    return found;
}

static bool list_part(scanner *state, const hs_thread_part *part, hs_thread_listing *members)
{
    hs_reader *reader = &state->snapshot->reader;
    hs_java_threads platform = {0};
    hs_memory_empty(&reader->vm->memory);
    if (!state->threads.reader || find_change(state) != UNCHANGED) {
        hs_await_end_of_collection(state->snapshot->vm);
        begin_reader(state);
        state->epoch = hs_heap_epoch(reader);
    }
    hs_arena_reset(&state->part_arena);
    *members = (hs_thread_listing){.arena = &state->part_arena};
    if (hs_has_platform_scopes(part))
        hs_read_thread_list(reader, &platform);
    reader->vm->memory.wants_fresh_pages = true;
    bool is_whole = hs_list_contained_threads(reader, state->classes, &platform, part, members);
    reader->vm->memory.wants_fresh_pages = false;
    hs_memory_forget(&reader->vm->memory);
    return is_whole && find_change(state) != OBJECTS_MAY_HAVE_MOVED;
}

/* Reading a thread may add more, from its scopes. */
static bool read_members(scanner *state, const hs_thread_part *part, hs_thread_listing *members)
{
    HS_SORT(members->list, object);
    for (size_t done = 0, count; (count = members->list.count - done) > 0;) {
        size_t known = state->scan->threads.count;
        count = count < HS_VIRTUAL_BATCH_SIZE ? count : HS_VIRTUAL_BATCH_SIZE;
        change found = read_batch(state, part, members, done, count);
        if (state->scan->threads.count > known)
            state->patience_ends = hs_now() + FRUITLESS_TIME;
        if (found == OBJECTS_MAY_HAVE_MOVED || hs_now() > state->deadline ||
            (found != UNCHANGED && hs_now() > state->patience_ends))
            return false;
        if (found == CODE_MAY_BE_GONE)
            begin_reader(state);
        else
            done += count;
    }
    return !state->part_arena.failed && !state->scan->store->arena.failed;
}

static void split(hs_thread_part part, const hs_thread_listing *members, hs_arena *arena,
                  hs_thread_parts *pending)
{
    for (size_t level = 0; level < HS_MEMBER_LEVELS; level++) {
        hs_hash_class *class = &part.levels[level];
        if (members->counts[level] <= FEW_MEMBERS || class->mask >= SPLIT_LIMIT)
            continue;
        uint32_t bit = class->mask + 1;
        class->mask |= bit;
        HS_PUSH(arena, *pending, part);
        class->value |= bit;
        break;
    }
    HS_PUSH(arena, *pending, part);
}

/* A container costs as much as a thread. */
static bool are_all_and_few(scanner *state, const hs_thread_part *part, hs_thread_listing *members,
                            size_t few)
{
    hs_reader *reader = &state->snapshot->reader;
    if (part->levels[0].mask | part->levels[1].mask | part->levels[2].mask)
        return false;
    reader->vm->memory.wants_fresh_pages = true;
    for (size_t i = 0; i < members->list.count && members->list.count <= few; i++)
        hs_list_scoped_threads(reader, members->list.items[i], part, members);
    reader->vm->memory.wants_fresh_pages = false;
    return members->list.count + members->counts[0] <= few;
}

/* False if it gave up, or found no more than `few` threads in all. */
static bool scan_all(scanner *state, size_t few)
{
    hs_virtual_scan *scan = state->scan;
    hs_thread_parts pending = {0};
    HS_PUSH(&scan->arena, pending, (hs_thread_part){0});
    while (pending.count && hs_now() < state->deadline && hs_now() < state->patience_ends) {
        hs_thread_part part = pending.items[--pending.count];
        hs_thread_listing members;
        bool is_listed = list_part(state, &part, &members);
        if (is_listed && few && are_all_and_few(state, &part, &members, few))
            return false;
        if (is_listed && read_members(state, &part, &members))
            state->patience_ends = hs_now() + FRUITLESS_TIME;
        else
            split(part, &members, &scan->arena, &pending);
    }
    return !pending.count && !scan->arena.failed;
}

/* Most that were on a carrier have soon left it. */
static void settle(scanner *state)
{
    hs_virtual_scan *scan = state->scan;
    for (int round = 0; round < SETTLING_ROUNDS && scan->unsettled.count > FEW_MEMBERS; round++) {
        hs_thread_parts earlier = scan->unsettled;
        scan->unsettled = (hs_thread_parts){0};
        HS_EACH (part, earlier) {
            hs_thread_listing members;
            if (hs_now() > state->deadline || !list_part(state, part, &members) ||
                !read_members(state, part, &members))
                HS_PUSH(&scan->arena, scan->unsettled, *part);
        }
    }
}

static pid_t find_vm_thread(hs_snapshot *snapshot)
{
    hs_error_free(hs_live_list_threads(snapshot->process, snapshot->target));
    const hs_os_thread *thread = hs_find_vm_thread(snapshot->target);
    return thread ? thread->id : 0;
}

void hs_scan_virtual_threads(hs_snapshot *snapshot, const hs_virtual_classes *classes, size_t few,
                             hs_virtual_scan *scan)
{
    if (!(scan->store = hs_dump_create(HS_SOURCE_PROCESS)))
        return;
    scanner state = {snapshot, classes, scan, snapshot->reader.locals,
                     .vm_thread = find_vm_thread(snapshot)};
    state.deadline = hs_now() + SCANNING_TIME;
    state.patience_ends = hs_now() + FRUITLESS_TIME;
    snapshot->vm->memory.page_limit = CACHE_PAGES;
    scan->is_whole = scan_all(&state, few);
    /* A thread or a node that is moved while it is read can be missed, but hardly twice. */
    if (scan->is_whole && hs_moves_objects_concurrently(&snapshot->reader))
        scan->is_whole = scan_all(&state, 0);
    if (scan->is_whole)
        settle(&state);
    snapshot->vm->memory.page_limit = 0;
    hs_memory_empty(&snapshot->vm->memory);
    hs_arena_free(&state.part_arena);
    if (!scan->threads.count && !scan->is_whole)
        hs_virtual_scan_free(scan);
}

hs_thread *hs_scanned_thread(const hs_virtual_scan *scan, int64_t number)
{
    const scanned_thread *entry = hs_map_get(&scan->by_number, (uint64_t)number);
    return entry && !entry->is_unsettled ? entry->model : NULL;
}

static bool is_known(const void *scan, int64_t number)
{
    return hs_scanned_thread(scan, number);
}

hs_virtual_selection hs_select_unsettled(const hs_virtual_scan *scan)
{
    return (hs_virtual_selection){scan->unsettled, is_known, scan};
}

void hs_unsettle(hs_virtual_scan *scan, int64_t number)
{
    scanned_thread *entry = hs_map_get(&scan->by_number, (uint64_t)number);
    if (!entry || entry->is_unsettled)
        return;
    entry->is_unsettled = true;
    leave_for_later(scan, entry->hashes, HS_MEMBER_LEVELS);
}

void hs_add_scanned_threads(const hs_virtual_scan *scan, hs_arena *arena, hs_threads *threads)
{
    hs_map read_again = {0}, by_monitor = {0};
    HS_EACH (thread, *threads) {
        hs_map_put(arena, &read_again, (uint64_t)(*thread)->number, *thread);
        if ((*thread)->wait.monitor)
            hs_map_put(arena, &by_monitor, (*thread)->wait.monitor, *thread);
    }
    HS_EACH (entry, scan->threads) {
        hs_thread *model = (*entry)->model;
        /* An earlier pause may have linked it to threads and locks that are gone. */
        model->wait.owner = model->carrier = NULL;
        memset(&model->synchronizers, 0, sizeof model->synchronizers);
        /* A monitor stays where it is when its object moves. */
        const hs_thread *fellow = hs_map_get(&by_monitor, model->wait.monitor);
        if (fellow)
            model->wait.object.address = fellow->wait.object.address;
        if (!(*entry)->is_unsettled && !hs_map_get(&read_again, (uint64_t)model->number))
            HS_PUSH(arena, *threads, model);
    }
}

void hs_virtual_scan_free(hs_virtual_scan *scan)
{
    hs_dump_free(scan->store);
    hs_arena_free(&scan->arena);
    *scan = (hs_virtual_scan){0};
}
