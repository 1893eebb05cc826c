#include "query/mixed.h"

#include "native/symbols.h"
#include "query/native_run.h"

#define CAPTURE_LIMIT ((uint64_t)512 << 10) /* of one stretch */
#define USUAL_TOP_SIZE 768                  /* of the native frames of a thread that waits */

static void want_stretch(hs_reading *reading, hs_address sp, hs_address end)
{
    uint64_t red_zone = reading->target->arch->red_zone;
    hs_memory_want(&reading->vm->memory, sp - red_zone,
                   (end - sp < CAPTURE_LIMIT ? end - sp : CAPTURE_LIMIT) + red_zone);
}

/* The C library keeps a thread's record above its stack, except for the first thread. */
static hs_address end_of_stack(const hs_target *target, const hs_os_thread *thread)
{
    hs_address sp = hs_stack_pointer(target->arch, &thread->registers);
    const hs_mapping *mapping = hs_mapping_at(&target->mappings, sp);
    hs_address end = mapping ? mapping->end : sp + CAPTURE_LIMIT,
               record = thread->registers.thread_pointer;
    return record > sp && record < end ? record : end;
}

/* The Java frame next above `sp`, or the end of the stack. */
static hs_address end_of_stretch(const hs_java_thread *thread, hs_address sp)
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

void hs_capture_stacks(hs_reading *reading)
{
    hs_map done = {0};
    HS_EACH (thread, reading->threads) {
        hs_address sp = thread->os && thread->os->has_registers
                            ? hs_stack_pointer(reading->target->arch, &thread->os->registers)
                            : 0;
        if (hs_is_on_stack(thread, sp) &&
            hs_map_put(&reading->reader.scratch, &done, (uintptr_t)thread->os, thread))
            want_stretch(reading, sp, end_of_stretch(thread, sp));
        else if (!sp && thread->last_java_sp) /* a rehearsal has no registers */
            want_stretch(reading, thread->last_java_sp - USUAL_TOP_SIZE, thread->last_java_sp);
        HS_EACH (caller, thread->native_callers)
            want_stretch(reading, caller->sp, end_of_stretch(thread, caller->sp));
    }
    HS_EACH (thread, reading->target->threads)
        if (thread->has_registers && !hs_map_get(&done, (uintptr_t)thread))
            want_stretch(reading, hs_stack_pointer(reading->target->arch, &thread->registers),
                         end_of_stack(reading->target, thread));
    hs_memory_fetch(&reading->vm->memory);
}

typedef struct {
    hs_thread *model;
    const hs_java_thread *java;
    hs_native_frames frames;
    size_t top_count; /* those of the first stretch */
} native_stack;

static void unwind_thread(hs_reading *reading, const hs_os_thread *os, native_stack *stack)
{
    hs_native *native = &reading->native;
    if (os && os->has_registers)
        hs_unwind_native_run(native, &reading->reader,
                             &(hs_native_position){.registers = os->registers}, &stack->frames);
    else
        HS_PUSH(&reading->reader.scratch, stack->frames, (hs_native_frame){0});
    stack->top_count = stack->frames.count;
    if (!stack->java || stack->model->end == HS_END_MOVED)
        return;
    HS_EACH (caller, stack->java->native_callers) {
        hs_native_position position = {
            hs_frame_registers(reading->target->arch, caller->pc, caller->sp, caller->fp), true};
        hs_unwind_native_run(native, &reading->reader, &position, &stack->frames);
    }
}

/* Takes the native frames from `*next` on that lie below `limit`, and sorts them in by address. */
static void merge(hs_dump *dump, const native_stack *stack, size_t *next, hs_address limit,
                  hs_thread *model)
{
    hs_frames merged = {.capacity = model->frames.count + stack->frames.count + 1};
    if (!(merged.items = hs_arena_array(&dump->arena, merged.capacity, sizeof(hs_frame))))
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

static bool has_gap(const native_stack *stack)
{
    HS_EACH (frame, stack->frames)
        if (!frame->place)
            return true;
    return false;
}

void hs_add_native_frames(hs_reading *reading)
{
    hs_dump *dump = reading->dump;
    hs_arena *arena = &reading->reader.scratch;
    hs_map os_threads = {0};
    HS_EACH (os, reading->target->threads)
        hs_map_put(arena, &os_threads, (uint64_t)os->id, os);
    native_stack *stacks = hs_arena_array(arena, dump->threads.count, sizeof *stacks);
    if (!stacks)
        return;
    reading->vm->memory.is_sealed = dump->source == HS_SOURCE_PROCESS;
    for (size_t i = 0; i < dump->threads.count; i++) {
        stacks[i].model = dump->threads.items[i];
        stacks[i].java = i < reading->threads.count ? &reading->threads.items[i] : NULL;
        unwind_thread(reading, hs_map_get(&os_threads, (uint64_t)stacks[i].model->host_nid),
                      &stacks[i]);
    }
    reading->vm->memory.is_sealed = false;
    if (!reading->is_naming_later)
        hs_name_places(&reading->native, HS_ALL_LINES);

    size_t broken = 0;
    for (native_stack *stack = stacks; stack < stacks + dump->threads.count; stack++) {
        size_t next = 0;
        hs_thread *mounted = stack->model->mounted;
        if (stack->java && mounted && mounted->frames.count)
            merge(dump, stack, &next, stack->java->virtual_entry, mounted);
        merge(dump, stack, &next, UINT64_MAX, stack->model);
        broken += has_gap(stack);
    }
    if (broken)
        hs_dump_add_gap(dump, "native frames may be missing in %zu thread%s, where it says so",
                        broken, broken == 1 ? "" : "s");
}
