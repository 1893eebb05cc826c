#include "query/native_frames.h"

#include "access/live/live_threads.h"
#include "base/clock.h"
#include "native/symbols.h"
#include "snapshot/native_run.h"

#define FETCH_LIMIT ((uint64_t)512 << 10) /* of one run of frames */
#define USUAL_TOP_SIZE 768                /* of the native frames of a thread that waits */

static void want_run(hs_snapshot *snapshot, hs_address sp, hs_address end)
{
    uint64_t red_zone = snapshot->target->arch->red_zone;
    hs_memory_want(&snapshot->vm->memory, sp - red_zone,
                   (end - sp < FETCH_LIMIT ? end - sp : FETCH_LIMIT) + red_zone);
}

/* The C library keeps a thread's struct pthread above its stack, except for the first thread. */
static hs_address end_of_stack(const hs_target *target, const hs_os_thread *thread)
{
    hs_address sp = hs_stack_pointer(target->arch, &thread->registers);
    const hs_mapping *mapping = hs_mapping_at(&target->mappings, sp);
    hs_address end = mapping ? mapping->end : sp + FETCH_LIMIT,
               pthread = thread->registers.thread_pointer;
    return pthread > sp && pthread < end ? pthread : end;
}

/* The Java frame next above `sp`, or the end of the stack. */
static hs_address end_of_run(const hs_java_thread *thread, hs_address sp)
{
    if (!thread->model) /* it stands still, and is walked later */
        return thread->last_java_sp;
    const hs_thread *parts[] = {thread->model->mounted, thread->model};
    for (size_t i = 0; i < HS_COUNT(parts); i++)
        for (size_t j = 0; parts[i] && j < parts[i]->frames.count; j++)
            if (parts[i]->frames.items[j].sp >= sp)
                return parts[i]->frames.items[j].sp;
    return thread->stack_high;
}

static void want_callers(hs_snapshot *snapshot, const hs_java_thread *thread)
{
    HS_EACH (caller, thread->native_callers)
        want_run(snapshot, caller->sp, end_of_run(thread, caller->sp));
}

void hs_fetch_native_stacks(hs_snapshot *snapshot)
{
    hs_map done = {0};
    HS_EACH (thread, snapshot->threads) {
        if (thread->is_read_ahead)
            continue;
        hs_address sp = thread->os && thread->os->has_registers
                            ? hs_stack_pointer(snapshot->target->arch, &thread->os->registers)
                            : 0;
        if (hs_is_on_stack(thread, sp) &&
            hs_map_put(&snapshot->reader.scratch, &done, (uintptr_t)thread->os, thread))
            want_run(snapshot, sp, end_of_run(thread, sp));
        else if (!sp && thread->last_java_sp) /* a rehearsal has no registers */
            want_run(snapshot, thread->last_java_sp - USUAL_TOP_SIZE, thread->last_java_sp);
        want_callers(snapshot, thread);
    }
    HS_EACH (thread, snapshot->target->threads)
        if (thread->has_registers && !hs_map_get(&done, (uintptr_t)thread))
            want_run(snapshot, hs_stack_pointer(snapshot->target->arch, &thread->registers),
                     end_of_stack(snapshot->target, thread));
    hs_memory_fetch(&snapshot->vm->memory);
}

typedef struct hs_native_stack {
    hs_native_frames frames;
    size_t top_count; /* those of the first run */
} native_stack;

static bool has_gap(const native_stack *stack)
{
    HS_EACH (frame, stack->frames)
        if (!frame->location)
            return true;
    return false;
}

/* `registers` may be NULL. */
static void unwind_top(hs_snapshot *snapshot, hs_native *native, const hs_registers *registers,
                       native_stack *stack)
{
    if (registers)
        hs_unwind_native_run(native, &snapshot->reader,
                             &(hs_native_position){.registers = *registers}, &stack->frames);
    else
        HS_PUSH(&snapshot->reader.scratch, stack->frames, (hs_native_frame){0});
    stack->top_count = stack->frames.count;
}

static void unwind_callers(hs_snapshot *snapshot, hs_native *native, const hs_java_thread *thread,
                           native_stack *stack)
{
    if (!thread || thread->model->end == HS_END_MOVED)
        return;
    HS_EACH (caller, thread->native_callers) {
        hs_native_position position = {
            .registers =
                hs_frame_registers(snapshot->target->arch, caller->pc, caller->sp, caller->fp),
            .is_at_call = true};
        hs_unwind_native_run(native, &snapshot->reader, &position, &stack->frames);
    }
}

/* The kernel shows only the pc and the stack pointer of a sleeper. That is enough if the frames
 * have rules, and each register that those need was saved on the stack by a frame before. If not,
 * the step fails, and the thread must be stopped. `stack` is scratch space. */
static void unwind_sleeper(hs_snapshot *snapshot, hs_native *native, hs_os_thread *os,
                           const hs_java_thread *java, native_stack *stack)
{
    hs_arena *results = snapshot->reader.results;
    hs_registers registers;
    os->unwound = NULL;
    if (hs_now() > snapshot->reader.deadline ||
        !hs_live_peek_registers(snapshot->process, snapshot->target->arch, os->id, &registers))
        return;
    stack->frames.count = 0;
    unwind_top(snapshot, native, &registers, stack);
    if (!stack->frames.count || has_gap(stack) || !stack->frames.items->location->rules)
        return;
    unwind_callers(snapshot, native, java, stack);
    size_t count = stack->frames.count;
    native_stack kept = {
        {hs_arena_copy(results, stack->frames.items, count, sizeof(hs_native_frame)), count, count},
        stack->top_count};
    if (kept.frames.items && !snapshot->reader.scratch.failed)
        os->unwound = hs_arena_copy(results, &kept, 1, sizeof kept);
}

void hs_unwind_java_sleepers(hs_snapshot *snapshot, hs_native *native,
                             const hs_java_threads *threads)
{
    native_stack stack = {0};
    HS_EACH (thread, *threads) {
        if (thread->last_java_sp)
            want_run(snapshot, thread->last_java_sp - USUAL_TOP_SIZE, thread->last_java_sp);
        want_callers(snapshot, thread);
    }
    hs_memory_fetch(&snapshot->vm->memory);
    HS_EACH (thread, *threads) {
        unwind_sleeper(snapshot, native, thread->os, thread, &stack);
        thread->os->is_spared = thread->os->unwound;
    }
}

void hs_unwind_other_sleepers(hs_snapshot *snapshot, hs_native *native)
{
    native_stack stack = {0};
    HS_EACH (os, snapshot->target->threads)
        if (os->is_spared && !os->unwound)
            unwind_sleeper(snapshot, native, os, NULL, &stack);
}

/* Takes the native frames from `*next` on that lie below `limit`, and sorts them in by address. */
static void merge(hs_arena *results, const native_stack *stack, size_t *next, hs_address limit,
                  hs_thread *model)
{
    hs_frames merged = {.capacity = model->frames.count + stack->frames.count + 1};
    if (!(merged.items = hs_arena_array(results, merged.capacity, sizeof(hs_frame))))
        return;
    for (size_t i = 0; i <= model->frames.count; i++) {
        hs_address sp = i < model->frames.count ? model->frames.items[i].sp : limit;
        for (; *next < stack->frames.count; ++*next) {
            hs_frame frame = hs_model_frame(&stack->frames.items[*next]);
            if (*next >= stack->top_count && frame.sp >= sp)
                break;
            merged.items[merged.count++] = frame;
        }
        if (i < model->frames.count)
            merged.items[merged.count++] = model->frames.items[i];
    }
    static const hs_routine cut = {
        .name = "<native frames and Java frames below this depth are left out>"};
    if (model->end == HS_END_DEPTH_LIMIT)
        merged.items[merged.count++] =
            (hs_frame){.kind = HS_FRAME_NATIVE, .routine = &cut, .line = HS_UNKNOWN};
    model->frames = merged;
}

typedef struct {
    hs_thread *model;
    const hs_java_thread *java; /* or NULL */
    native_stack stack;
} mixed_thread;

static void unwind_thread(hs_snapshot *snapshot, hs_native *native, const hs_os_thread *os,
                          mixed_thread *thread)
{
    if (os && os->is_spared && os->unwound) {
        thread->stack = *os->unwound;
        return;
    }
    unwind_top(snapshot, native, os && os->has_registers ? &os->registers : NULL, &thread->stack);
    unwind_callers(snapshot, native, thread->java, &thread->stack);
}

size_t hs_add_native_frames(hs_snapshot *snapshot, hs_native *native, const hs_threads *others,
                            hs_naming naming)
{
    hs_reader *reader = &snapshot->reader;
    hs_map os_threads = {0};
    HS_EACH (os, snapshot->target->threads)
        hs_map_put(&reader->scratch, &os_threads, (uint64_t)os->id, os);
    HS_LIST(mixed_thread) threads = {0};
    HS_EACH (thread, snapshot->threads)
        HS_PUSH(&reader->scratch, threads, (mixed_thread){.model = thread->model, .java = thread});
    HS_EACH (thread, *others)
        HS_PUSH(&reader->scratch, threads, (mixed_thread){.model = *thread});

    snapshot->vm->memory.is_sealed = hs_snapshot_is_live(snapshot);
    HS_EACH (thread, threads)
        unwind_thread(snapshot, native, hs_map_get(&os_threads, (uint64_t)thread->model->host_nid),
                      thread);
    snapshot->vm->memory.is_sealed = false;
    if (naming == HS_NAME_NOW)
        hs_name_locations(native, HS_ALL_LINES);

    size_t broken = 0;
    HS_EACH (thread, threads) {
        size_t next = 0;
        hs_thread *mounted = thread->model->mounted;
        if (thread->java && mounted && mounted->frames.count)
            merge(reader->results, &thread->stack, &next, thread->java->virtual_entry, mounted);
        merge(reader->results, &thread->stack, &next, UINT64_MAX, thread->model);
        broken += has_gap(&thread->stack);
    }
    return broken;
}
