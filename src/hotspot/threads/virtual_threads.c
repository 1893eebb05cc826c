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
#include "hotspot/stack/stack_chunks.h"
#include "hotspot/stack/vframes.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/threads/waits.h"

#define CACHE_PAGES 6144
/* How much of each object is fetched ahead. What lies beyond is read when it is needed. */
#define THREAD_SIZE 192
#define CONTINUATION_SIZE 64
#define USUAL_CHUNK_SIZE 1024
/* VirtualThread.java: SUSPENDED is a bit above the lowest byte. */
#define STATE_BITS 0xff
#define VIRTUAL "java.lang.VirtualThread"

static const hs_java_field state_field = HS_FIELD(VIRTUAL, "state"),
                           continuation_field = HS_FIELD(VIRTUAL, "cont"),
                           waiter_field = HS_OPTIONAL_FIELD(VIRTUAL, "objectWaiter"),
                           tail_field = HS_FIELD("jdk.internal.vm.Continuation", "tail");

typedef struct hs_virtual_state {
    const char *name;
    int64_t status; /* as a platform thread's; 0 if it is not alive */
    bool is_pinned, is_in_heap;
} state_meaning;

/* The numbers change between updates, so they are read from the class. Any other is runnable, and
 * on a carrier. */
void hs_begin_virtual_reader(hs_virtual_reader *state, hs_reader *reader,
                             const hs_virtual_classes *classes)
{
    static const state_meaning meanings[] = {
        {"NEW", .status = 0},
        {"TERMINATED", .status = 0},
        {"PINNED", HS_STATUS_PARKED, .is_pinned = true},
        {"TIMED_PINNED", HS_STATUS_PARKED_TIMED, .is_pinned = true},
        {"BLOCKING", .status = HS_STATUS_BLOCKED},
        {"PARKED", HS_STATUS_PARKED, .is_in_heap = true},
        {"TIMED_PARKED", HS_STATUS_PARKED_TIMED, .is_in_heap = true},
        {"BLOCKED", HS_STATUS_BLOCKED, .is_in_heap = true},
        {"WAIT", HS_STATUS_WAITING, .is_in_heap = true},
        {"TIMED_WAIT", HS_STATUS_WAITING_TIMED, .is_in_heap = true},
        {"STARTED", HS_STATUS_RUNNABLE, .is_in_heap = true},
        {"RUNNABLE", HS_STATUS_RUNNABLE, .is_in_heap = true},
        {"UNPARKED", HS_STATUS_RUNNABLE, .is_in_heap = true},
        {"UNBLOCKED", HS_STATUS_RUNNABLE, .is_in_heap = true},
        {"YIELDED", HS_STATUS_RUNNABLE, .is_in_heap = true},
    };
    *state = (hs_virtual_reader){.reader = reader, .walk = {.reader = reader, .is_virtual = true}};
    for (size_t i = 0; i < HS_COUNT(meanings); i++) {
        hs_address slot = hs_static_slot(reader, classes->virtual_thread, meanings[i].name);
        uint64_t number;
        if (slot && hs_try_read(reader->vm, slot, sizeof(int32_t), &number) &&
            number < HS_COUNT(state->states) && !state->states[number])
            state->states[number] = &meanings[i];
    }
}

/* A platform thread counts as one that is not alive. */
static const state_meaning *state_of(const hs_virtual_reader *state, hs_address object)
{
    static const state_meaning none = {0}, running = {.status = HS_STATUS_RUNNABLE};
    int64_t number = hs_integer_field(state->reader, object, &state_field, 4, -1);
    if (number < 0)
        return &none;
    size_t index = (size_t)number & STATE_BITS;
    return index < HS_COUNT(state->states) && state->states[index] ? state->states[index]
                                                                   : &running;
}

hs_virtual_place hs_place_of_virtual_thread(const hs_virtual_reader *state, hs_address object)
{
    const state_meaning *meaning = state_of(state, object);
    if (!meaning->status)
        return HS_NOWHERE;
    return meaning->is_in_heap ? HS_IN_HEAP : HS_ON_CARRIER;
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

static void read_mounted(hs_virtual_reader *state, const hs_java_thread *carrier,
                         const state_meaning *meaning, hs_thread *model)
{
    hs_thread *platform = carrier->model;
    model->carrier = platform;
    if (!meaning->is_pinned) {
        model->state = platform->state;
        model->state_detail = platform->state_detail;
    }
    model->end = hs_walk_thread(&state->walk, carrier);
    hs_describe_frames(&state->walk, model);
    find_pin(&state->walk, meaning->is_pinned, model);
    if (platform->wait.kind == HS_WAIT_MONITOR) {
        model->wait = platform->wait;
        platform->wait = (hs_wait){0};
    }
}

static void read_unmounted(hs_virtual_reader *state, hs_address object, hs_thread *model)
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

hs_thread *hs_read_virtual_thread(hs_virtual_reader *state, hs_address object)
{
    hs_reader *reader = state->reader;
    const state_meaning *meaning = state_of(state, object);
    hs_thread *model = meaning->status ? hs_new_thread(reader->results) : NULL;
    if (!model)
        return NULL;
    hs_describe_thread_object(reader, object, model);
    model->is_java = model->is_virtual = model->is_daemon = true;
    hs_set_thread_status(model, meaning->status);
    state->walk.park_blocker = hs_park_blocker(reader, object);
    const hs_java_thread *carrier = hs_map_get(&state->carriers, object);
    if (carrier)
        read_mounted(state, carrier, meaning, model);
    else
        read_unmounted(state, object, model);
    if (model->wait.kind == HS_WAIT_NONE)
        model->wait = hs_synchronizer_wait(reader, state->walk.park_blocker);
    return model;
}

uint64_t hs_fingerprint_virtual_thread(hs_reader *reader, hs_address object)
{
    static const hs_java_field name = HS_FIELD("java.lang.Thread", "name"),
                               characters = HS_FIELD("java.lang.String", "value");
    uint64_t facts[] = {
        (uint64_t)hs_integer_field(reader, object, &state_field, 4, -1),
        (uint64_t)hs_thread_number(reader, object),
        (uint64_t)hs_integer_field(reader, object, &waiter_field, 8, 0),
        hs_park_blocker(reader, object),
        hs_reference_field(reader, hs_reference_field(reader, object, &name), &characters),
        hs_hash_continuation(reader, hs_reference_field(reader, object, &continuation_field)),
    };
    uint64_t hash = HS_HASH_START;
    for (size_t i = 0; i < HS_COUNT(facts); i++)
        hash = hs_mix(hash, facts[i]);
    return hash;
}

/* Three reads bring in a batch: the threads, their continuations, and their newest chunks. */
void hs_prefetch_virtual_threads(hs_reader *reader, const hs_listed_thread *members, size_t count)
{
    hs_address next[HS_VIRTUAL_BATCH_SIZE] = {0};
    for (size_t i = 0; i < count; i++)
        next[i] = members[i].object;
    hs_fetch_objects(reader, next, count, THREAD_SIZE);
    for (size_t i = 0; i < count; i++)
        next[i] = hs_reference_field(reader, next[i], &continuation_field);
    hs_fetch_objects(reader, next, count, CONTINUATION_SIZE);
    for (size_t i = 0; i < count; i++)
        next[i] = hs_reference_field(reader, next[i], &tail_field);
    hs_fetch_objects(reader, next, count, USUAL_CHUNK_SIZE);
}

typedef struct {
    hs_virtual_reader threads;
    const hs_virtual_selection *selection;
    hs_map seen;
    hs_virtual_threads found;
} collection;

static void collect_thread(collection *state, hs_address object)
{
    hs_reader *reader = state->threads.reader;
    if (hs_map_get(&state->seen, object))
        return;
    hs_map_put(&reader->scratch, &state->seen, object, state);
    state->found.has_unreadable_container |= !hs_class_of(reader, object);
    hs_thread *model = hs_read_virtual_thread(&state->threads, object);
    if (model)
        HS_PUSH(&reader->scratch, state->found.threads, model);
}

/* Reading a thread may add more, from its scopes. */
static void collect_members(collection *state, const hs_thread_part *part,
                            hs_thread_listing *members)
{
    hs_reader *reader = state->threads.reader;
    const hs_virtual_selection *selection = state->selection;
    HS_SORT(members->list, object);
    for (size_t i = 0, end = 0; i < members->list.count; i++) {
        if (i == end) {
            size_t left = members->list.count - i;
            if (hs_now() > reader->deadline || reader->results->failed) {
                state->found.left_out += left;
                return;
            }
            end = i + (left < HS_VIRTUAL_BATCH_SIZE ? left : HS_VIRTUAL_BATCH_SIZE);
            hs_prefetch_virtual_threads(reader, members->list.items + i, end - i);
        }
        hs_listed_thread member = members->list.items[i];
        if (!selection->is_known ||
            !selection->is_known(selection->context, hs_thread_number(reader, member.object)))
            collect_thread(state, member.object);
        state->found.has_unreadable_container |=
            !hs_list_scoped_threads(reader, member, part, members);
    }
}

hs_virtual_threads hs_read_virtual_threads(hs_reader *reader, const hs_virtual_classes *classes,
                                           const hs_java_threads *platform,
                                           const hs_virtual_selection *selection)
{
    hs_memory *memory = &reader->vm->memory;
    hs_thread_part everything = {0};
    hs_virtual_selection all = {.parts = {&everything, 1, 1}};
    collection state = {.selection = selection ? selection : &all};
    hs_begin_virtual_reader(&state.threads, reader, classes);
    memory->page_limit = memory->pages.count + CACHE_PAGES;
    hs_thread_listing mounted = {.arena = &reader->scratch};
    HS_EACH (thread, *platform) {
        hs_address carried = thread->virtual_entry ? hs_load_root(reader, thread->address,
                                                                  reader->layout->thread_vthread)
                                                   : 0;
        if (carried && hs_map_put(&reader->scratch, &state.threads.carriers, carried, thread)) {
            collect_thread(&state, carried);
            HS_PUSH(&reader->scratch, mounted.list,
                    (hs_listed_thread){carried, {0}, HS_MEMBER_LEVELS});
        }
    }
    HS_EACH (part, state.selection->parts) {
        if (hs_now() > reader->deadline) {
            state.found.left_out++;
            continue;
        }
        hs_thread_listing members =
            selection ? (hs_thread_listing){.arena = &reader->scratch} : mounted;
        bool is_whole = hs_list_contained_threads(reader, classes, platform, part, &members);
        state.found.has_unreadable_container |= !is_whole && hs_now() <= reader->deadline;
        state.found.left_out += !is_whole && hs_now() > reader->deadline && !members.list.count;
        collect_members(&state, part, &members);
    }
    memory->page_limit = 0;
    state.found.has_untracked = !hs_tracks_all_threads(reader, classes);
    return state.found;
}
