#include "hotspot/stack/vframes.h"

#include "base/text.h"
#include "hotspot/code/oop_maps.h"
#include "hotspot/heap/monitors.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/locals.h"
#include "hotspot/stack/running_frame.h"
#include "hotspot/stack/slots.h"
#include "hotspot/stack/surroundings.h"

#define FRAME_LOCK_LIMIT 1024
#define SHARED_STACK_LIMIT 65536

typedef struct {
    hs_reader *reader;
    const hs_walk *walk;
    const hs_physical_frame *frame;
    hs_surroundings around; /* of a compiled frame that is running */
    bool is_top, has_monitor;
    size_t count;
    hs_lock *locks;
} lock_list;

static void add_lock(lock_list *list, hs_lock_role role, hs_object object)
{
    if (list->count < FRAME_LOCK_LIMIT)
        list->locks[list->count++] = (hs_lock){role, object};
    else
        list->reader->unresolved++;
}

/* A running frame has not reached the PcDesc that lists the lock, so its slot may hold anything. */
static bool is_surely_held(lock_list *list, hs_address object, hs_address basic_lock,
                           const hs_monitor_value *lock)
{
    hs_hold hold = hs_find_hold(list->reader, list->walk->thread, object, basic_lock);
    return hold == HS_HELD ||
           (hold == HS_BIASED && (!lock || hs_is_locked_throughout(&list->around, lock)));
}

static void add_monitor(lock_list *list, hs_address object)
{
    hs_reader *reader = list->reader;
    const hs_java_thread *thread = list->walk->thread;
    if (!object)
        return;
    hs_lock_role role = HS_LOCK_HELD;
    if (list->is_top && !list->has_monitor && hs_awaits_lock(reader, thread, object))
        role = HS_LOCK_ENTERING;
    else if (!list->is_top && reader->vm->unlisted.marks_relock_on_monitor &&
             hs_has_released_lock(reader, thread, object))
        role = HS_LOCK_RELOCKING;
    list->has_monitor = true;
    add_lock(list, role, hs_describe_object(reader, object));
}

static void add_interpreted_monitors(lock_list *list)
{
    hs_vm *vm = list->reader->vm;
    int top_slot = list->walk->interpreter->monitor_block_top;
    hs_address fp = list->frame->at.fp, oldest = hs_words_from(fp, top_slot);
    hs_address entry = hs_interpreter_stack_slot(vm, fp, top_slot);
    if (oldest - entry > FRAME_LOCK_LIMIT * vm->layout.basic_object_lock_size) {
        list->reader->unresolved += !list->frame->is_approximate;
        return;
    }
    for (; entry < oldest; entry += vm->layout.basic_object_lock_size) {
        hs_address object = hs_load_frame_slot(list->walk, list->frame,
                                               entry + vm->layout.basic_object_lock_object.at);
        if (!list->frame->is_approximate || (object && is_surely_held(list, object, entry, NULL)))
            add_monitor(list, object);
    }
}

static void add_eliminated(lock_list *list, hs_scope_value owner, hs_address object)
{
    if (!object || list->frame->is_approximate)
        return;
    if (owner.kind != HS_SCOPE_SCALAR_REPLACED) {
        add_lock(list, HS_LOCK_ELIMINATED, hs_describe_object(list->reader, object));
        return;
    }
    const hs_class *class = hs_mirrored_class(list->reader, object);
    add_lock(list, HS_LOCK_ELIMINATED, (hs_object){.class_name = class ? class->name : NULL});
}

/* The wrapper of a synchronized native method has no PcDescs. */
static void add_native_monitor(lock_list *list)
{
    hs_reader *reader = list->reader;
    const hs_physical_frame *frame = list->frame;
    const hs_code_blob *blob = frame->site->blob;
    int64_t offset = blob->method->is_static ? -1 : hs_native_receiver_offset(reader, blob);
    hs_address object = blob->method->is_static ? hs_mirror_of(reader, blob->method->holder) : 0;
    if (offset >= 0)
        object = hs_load_frame_slot(list->walk, frame, frame->at.sp + (uint64_t)offset);
    if (frame->is_approximate) {
        if (object && hs_find_hold(reader, list->walk->thread, object, 0) == HS_HELD)
            add_monitor(list, object);
    } else if (hs_class_of(reader, object)) {
        add_monitor(list, object);
    } else {
        hs_lose(reader, "the locks of synchronized native methods cannot be found");
    }
}

static void add_compiled_monitors(lock_list *list, const hs_scope_desc *scope)
{
    const hs_physical_frame *frame = list->frame;
    if (scope->method->routine->is_native_method && scope->method->is_synchronized)
        add_native_monitor(list);
    for (size_t i = scope->monitors.count; i-- > 0;) {
        const hs_monitor_value *lock = &scope->monitors.items[i];
        hs_address object = hs_load_frame_value(list->walk, frame, lock->owner);
        if (lock->is_eliminated)
            add_eliminated(list, lock->owner, object);
        else if (!frame->is_approximate ||
                 (object && is_surely_held(list, object, frame->at.sp + lock->basic_lock.at, lock)))
            add_monitor(list, object);
    }
}

static void add_object_wait(lock_list *list, const hs_thread *model)
{
    hs_vm *vm = list->reader->vm;
    const hs_physical_frame *frame = list->frame;
    hs_lock_role role = HS_LOCK_WAITING_ON;
    hs_address object;
    if (frame->site->blob) {
        if (!vm->unlisted.reports_missing_wait_object)
            return;
        object = hs_monitor_object(list->reader, list->walk->thread->waiting_monitor);
    } else {
        object = hs_load_frame_slot(
            list->walk, frame,
            hs_interpreter_stack_slot(vm, frame->at.fp, list->walk->interpreter->locals));
        if (vm->unlisted.marks_relock_on_wait && model->state && hs_equal(model->state, "BLOCKED"))
            role = HS_LOCK_RELOCKING;
    }
    add_lock(list, role, object ? hs_describe_object(list->reader, object) : (hs_object){0});
}

static hs_frame describe(lock_list *list, const hs_scope_desc *scope, const hs_thread *model)
{
    const hs_physical_frame *physical = list->frame;
    const hs_site *site = physical->site;
    list->count = 0;
    list->has_monitor = false;
    if (list->is_top && scope->method->is_object_wait) {
        add_object_wait(list, model);
    } else if (list->is_top && list->walk->park_blocker) {
        hs_object blocker = hs_describe_object(list->reader, list->walk->park_blocker);
        blocker.mirror_of = NULL;
        add_lock(list, HS_LOCK_PARKED_FOR, blocker);
    }
    if (site->blob)
        add_compiled_monitors(list, scope);
    else
        add_interpreted_monitors(list);
    const hs_lock *locks =
        hs_arena_copy(list->reader->results, list->locks, list->count, sizeof *locks);
    hs_frame frame = {.routine = scope->method->routine,
                      .sp = physical->chunk_end ? 0 : physical->at.sp,
                      .line = scope->line,
                      .kind = site->blob ? HS_FRAME_COMPILED : HS_FRAME_INTERPRETED,
                      .is_inlined = scope + 1 < site->scopes.items + site->scopes.count,
                      .is_approximate = physical->is_approximate};
    hs_set_locks(&frame, locks, list->count);
    if (list->reader->locals && !list->reader->locals->is_spent)
        hs_set_locals(list->reader->results, &frame, hs_read_locals(list->walk, physical, scope));
    return frame;
}

static uint64_t hash_frames(const hs_frames *frames)
{
    uint64_t hash = HS_HASH_START;
    HS_EACH (frame, *frames) {
        hash = hs_mix(hs_mix(hs_mix(hash, (uintptr_t)frame->routine), frame->sp),
                      (uint64_t)frame->line << 16 | (uint64_t)frame->kind << 1 | frame->is_inlined);
        for (size_t i = 0; i < frame->lock_count; i++)
            hash = hs_mix(hs_mix(hash, hs_locks_of(frame)[i].object.address),
                          hs_locks_of(frame)[i].role + 1);
    }
    return hash;
}

static void hand_over(hs_walk *walk, hs_thread *model)
{
    bool may_share = walk->is_virtual && !walk->reader->locals;
    uint64_t key = may_share ? hash_frames(&walk->described) : 0;
    const hs_thread *twin = hs_map_get(&walk->stacks, key);
    if (twin && twin->frames.count == walk->described.count) {
        model->frames = twin->frames;
        return;
    }
    hs_set_frames(walk->reader->results, model, &walk->described);
    if (may_share && walk->stacks.count < SHARED_STACK_LIMIT)
        hs_map_put(&walk->reader->scratch, &walk->stacks, key, model);
}

/* Of the methods that are inlined at a running frame's PcDesc, those that the thread may not be in.
 * Moves the frame to the PcDesc that fits best. */
static size_t count_unsure_scopes(lock_list *list, hs_physical_frame *frame)
{
    hs_reader *reader = list->reader;
    const hs_code_blob *blob = frame->site->blob;
    if (!frame->is_approximate || !blob || !blob->method || blob->method->routine->is_native_method)
        return 0;
    hs_surroundings *around = &list->around;
    *around = hs_find_surroundings(reader, blob, frame->at.pc);
    reader->coarse_frames += !around->is_dense;
    if (around->after || around->before)
        frame->site = around->after ? around->after : around->before;
    return around->after && !reader->is_profiling
               ? 0
               : frame->site->scopes.count - hs_count_shared_scopes(around);
}

void hs_describe_frames(hs_walk *walk, hs_thread *model)
{
    hs_reader *reader = walk->reader;
    hs_lock locks[FRAME_LOCK_LIMIT];
    lock_list list = {.reader = reader, .walk = walk, .locks = locks};
    size_t depth = walk->described.count = 0, unsure = 0;
    HS_EACH (frame, walk->frames) {
        size_t unsure_here = frame->site ? count_unsure_scopes(&list, frame) : 0;
        const hs_site *site = (list.frame = frame)->site;
        depth +=
            !site && depth > 0 && !walk->is_virtual; /* jstack counts a call from native code */
        for (size_t i = 0; site && i < site->scopes.count; i++) {
            if (walk->is_virtual && site->scopes.items[i].method->is_hidden)
                continue;
            if (depth++ >= walk->depth_limit) {
                model->end = HS_END_DEPTH_LIMIT;
                break;
            }
            unsure += i < unsure_here;
            list.is_top = walk->described.count == 0;
            HS_PUSH(&reader->scratch, walk->described,
                    describe(&list, &site->scopes.items[i], model));
        }
    }
    hs_keep_what_is_sure(&walk->described, unsure);
    hand_over(walk, model);
    if (reader->observer.observe)
        reader->observer.observe(reader->observer.context, walk, model);
}
