/* A virtual thread is only a Java object, which the JDK's thread containers lead to. While it is
 * mounted, its frames are on its carrier's stack. Otherwise they are in the stack chunks of its
 * Continuation, in the heap. */
#include "hotspot/threads/virtual_threads.h"

#include "base/clock.h"
#include "base/sort.h"
#include "base/text.h"
#include "hotspot/heap/monitors.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/stack/vframes.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/threads/waits.h"

#define BATCH_SIZE 512
#define CACHE_PAGES 6144
/* How much of each object is fetched ahead. What lies beyond is read when it is needed. */
#define THREAD_SIZE 192
#define CONTINUATION_SIZE 64
#define USUAL_CHUNK_SIZE 1024
/* VirtualThread.java: the states go up to TERMINATED, and SUSPENDED is a bit above the lowest byte.
 */
#define STATE_LIMIT (HS_VIRTUAL_TERMINATED + 1)
#define STATE_BITS 0xff
#define VIRTUAL "java.lang.VirtualThread"

static const hs_java_field state_field = HS_FIELD(VIRTUAL, "state"),
                           continuation_field = HS_FIELD(VIRTUAL, "cont"),
                           waiter_field = HS_OPTIONAL_FIELD(VIRTUAL, "objectWaiter"),
                           tail_field = HS_FIELD("jdk.internal.vm.Continuation", "tail");

typedef struct {
    const char *name;
    int64_t status; /* as a platform thread's; 0 if it is not alive */
    bool is_pinned;
} state_meaning;

typedef struct {
    hs_reader *reader;
    hs_walk walk;
    hs_threads *found;
    const state_meaning *states[STATE_LIMIT];
    hs_map carriers; /* by the Thread object that each carries */
    hs_map seen;
    hs_addresses objects;
    bool is_whole;
} virtual_reader;

/* The numbers change between updates, so they are read from the class. Any other is runnable. */
static void learn_states(virtual_reader *state, hs_address klass)
{
    static const state_meaning meanings[] = {{"NEW", 0, false},
                                             {"TERMINATED", 0, false},
                                             {"PARKED", HS_STATUS_PARKED, false},
                                             {"PINNED", HS_STATUS_PARKED, true},
                                             {"TIMED_PARKED", HS_STATUS_PARKED_TIMED, false},
                                             {"TIMED_PINNED", HS_STATUS_PARKED_TIMED, true},
                                             {"BLOCKING", HS_STATUS_BLOCKED, false},
                                             {"BLOCKED", HS_STATUS_BLOCKED, false},
                                             {"WAIT", HS_STATUS_WAITING, false},
                                             {"TIMED_WAIT", HS_STATUS_WAITING_TIMED, false}};
    for (size_t i = 0; i < HS_COUNT(meanings); i++) {
        hs_address slot = hs_static_slot(state->reader, klass, meanings[i].name);
        uint64_t number;
        if (slot && hs_try_read(state->reader->vm, slot, sizeof(int32_t), &number) &&
            number < STATE_LIMIT && !state->states[number])
            state->states[number] = &meanings[i];
    }
}

static bool has_monitor(const hs_frame *frame)
{
    for (size_t i = 0; i < frame->lock_count; i++)
        if (hs_locks_of(frame)[i].role != HS_LOCK_PARKED_FOR &&
            hs_locks_of(frame)[i].role != HS_LOCK_ELIMINATED)
            return true;
    return false;
}

/* `native_sp` is that of the innermost call from native code, or 0. */
static hs_pin_reason pin_of_frame(const hs_frame *frame, bool holds_monitor, hs_address native_sp)
{
    if (hs_equal(frame->routine->name, "<clinit>"))
        return HS_PIN_INITIALIZER;
    if (holds_monitor)
        return HS_PIN_MONITOR;
    return native_sp && frame->sp > native_sp ? HS_PIN_NATIVE : HS_PIN_NONE;
}

/* A thread cannot leave its carrier from under native code; nor, up to JDK 23 or with stack
 * locking, while it has a monitor. */
static void find_pin(const hs_walk *walk, bool is_parked_in_place, hs_thread *model)
{
    hs_vm *vm = walk->reader->vm;
    hs_address native_sp = 0;
    HS_EACH (frame, walk->frames)
        native_sp = !native_sp && !frame->site ? frame->at.sp : native_sp;
    bool monitors_pin = !vm->layout.thread_owner_id.exists ||
                        hs_vm_flag(vm, "LockingMode", 4, UINT64_MAX) == vm->layout.lm_legacy;
    model->pin.reason = is_parked_in_place ? HS_PIN_CRITICAL_SECTION : HS_PIN_NONE;
    HS_EACH (frame, model->frames) {
        bool holds = monitors_pin && has_monitor(frame);
        hs_pin_reason reason = pin_of_frame(frame, holds, native_sp);
        if (reason == HS_PIN_NONE)
            continue;
        model->pin.reason = reason;
        model->pin.frame = (size_t)(frame - model->frames.items);
        if (!holds || !frame->routine->is_native_method) /* Object.wait says less than its caller */
            return;
    }
}

static void read_mounted(virtual_reader *state, const hs_java_thread *carrier,
                         const state_meaning *meaning, hs_thread *model)
{
    hs_thread *platform = carrier->model;
    model->carrier = platform;
    if (!meaning || !meaning->is_pinned) {
        model->state = platform->state;
        model->state_detail = platform->state_detail;
    }
    model->end = hs_walk_thread(&state->walk, carrier);
    hs_describe_frames(&state->walk, model);
    find_pin(&state->walk, meaning && meaning->is_pinned, model);
    if (platform->wait.kind == HS_WAIT_MONITOR) {
        model->wait = platform->wait;
        platform->wait = (hs_wait){0};
    }
}

static void read_unmounted(virtual_reader *state, hs_address object, hs_thread *model)
{
    hs_reader *reader = state->reader;
    hs_java_thread thread = {.object = object};
    hs_address waiter = (hs_address)hs_integer_field(reader, object, &waiter_field, 8, 0);
    hs_address monitor = waiter ? hs_word(reader->vm, waiter + HS_WAITER_MONITOR) : 0;
    thread.waiting_monitor = monitor;
    thread.pending_monitor = model->state && hs_equal(model->state, "BLOCKED") ? monitor : 0;
    hs_restart_walk(&state->walk, &thread, 0, 0);
    model->end =
        hs_walk_continuation(&state->walk, hs_reference_field(reader, object, &continuation_field));
    hs_describe_frames(&state->walk, model);
    if (thread.pending_monitor)
        model->wait = hs_monitor_wait(reader, monitor);
    if (waiter && !hs_class_of(reader, hs_monitor_object(reader, monitor)))
        hs_lose(reader, "the monitors that virtual threads wait for cannot be found");
    state->walk.thread = NULL;
}

static void read_thread(virtual_reader *state, hs_address object)
{
    hs_reader *reader = state->reader;
    int64_t number = hs_integer_field(reader, object, &state_field, 4, -1);
    const state_meaning *meaning = number >= 0 && (number & STATE_BITS) < STATE_LIMIT
                                       ? state->states[number & STATE_BITS]
                                       : NULL;
    state->is_whole &= hs_class_of(reader, object) != NULL;
    if (number < 0 || (meaning && !meaning->status)) /* a platform thread, or not alive */
        return;
    hs_thread *model = hs_new_thread(reader->results);
    if (!model || !HS_PUSH(&reader->scratch, *state->found, model))
        return;
    hs_describe_thread_object(reader, object, model);
    model->is_java = model->is_virtual = model->is_daemon = true;
    hs_set_thread_status(model, meaning ? meaning->status : HS_STATUS_RUNNABLE);
    state->walk.park_blocker = hs_park_blocker(reader, object);
    const hs_java_thread *carrier = hs_map_get(&state->carriers, object);
    if (carrier)
        read_mounted(state, carrier, meaning, model);
    else
        read_unmounted(state, object, model);
    if (model->wait.kind == HS_WAIT_NONE)
        model->wait = hs_synchronizer_wait(reader, state->walk.park_blocker);
    state->is_whole &= hs_list_scoped_threads(reader, object, &state->objects);
}

/* Three reads bring in a batch: the threads, their continuations, and their newest chunks. */
static void prefetch(hs_reader *reader, const hs_address *objects, size_t count)
{
    hs_address next[BATCH_SIZE];
    hs_fetch_objects(reader, objects, count, THREAD_SIZE);
    for (size_t i = 0; i < count; i++)
        next[i] = hs_reference_field(reader, objects[i], &continuation_field);
    hs_fetch_objects(reader, next, count, CONTINUATION_SIZE);
    for (size_t i = 0; i < count; i++)
        next[i] = hs_reference_field(reader, next[i], &tail_field);
    hs_fetch_objects(reader, next, count, USUAL_CHUNK_SIZE);
}

static bool is_among(const hs_address *sorted, size_t count, hs_address object)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sorted[middle] < object)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && sorted[low] == object;
}

/* Reading a thread may add more, from its scopes. The first round has nearly all. Returns
 * how many were left unread. */
static size_t read_all(virtual_reader *state)
{
    hs_reader *reader = state->reader;
    size_t first_count = state->objects.count;
    hs_sort_numbers(state->objects.items, state->objects.count);
    for (size_t i = 0, end = 0; i < state->objects.count; i++) {
        if (i == end) {
            end = state->objects.count - i < BATCH_SIZE ? state->objects.count : i + BATCH_SIZE;
            if (hs_now() > reader->deadline || reader->results->failed)
                return state->objects.count - i;
            prefetch(reader, state->objects.items + i, end - i);
        }
        hs_address object = state->objects.items[i];
        bool is_new = i < first_count
                          ? i == 0 || state->objects.items[i - 1] != object
                          : !is_among(state->objects.items, first_count, object) &&
                                !hs_map_get(&state->seen, object) &&
                                hs_map_put(&reader->scratch, &state->seen, object, state);
        if (is_new)
            read_thread(state, object);
    }
    return 0;
}

hs_virtual_threads hs_read_virtual_threads(hs_reader *reader, const hs_virtual_classes *classes,
                                           const hs_java_threads *platform)
{
    hs_memory *memory = &reader->vm->memory;
    hs_virtual_threads result = {0};
    virtual_reader state = {
        .reader = reader, .walk = {.reader = reader, .is_virtual = true}, .found = &result.threads};
    learn_states(&state, classes->virtual_thread);
    memory->page_limit = memory->pages.count + CACHE_PAGES;
    state.is_whole = hs_list_contained_threads(reader, classes, &state.objects);
    HS_EACH (thread, *platform) {
        state.is_whole &= hs_list_scoped_threads(reader, thread->object, &state.objects);
        hs_address carried = thread->virtual_entry ? hs_load_root(reader, thread->address,
                                                                  reader->layout->thread_vthread)
                                                   : 0;
        if (carried && hs_map_put(&reader->scratch, &state.carriers, carried, thread))
            HS_PUSH(&reader->scratch, state.objects, carried);
    }
    result.left_out = read_all(&state);
    memory->page_limit = 0;
    result.show_hidden_frames = result.threads.count && !reader->vm->unlisted.hidden_method;
    result.has_unreadable_container = !state.is_whole;
    result.has_untracked = !hs_tracks_all_threads(reader, classes);
    return result;
}
