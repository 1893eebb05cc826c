#include "snapshot/native_run.h"

#include "hotspot/stack/code_regions.h"

#define RUN_LIMIT 4096

/* Assembly routines often lack unwind rules. Their own code then shows where they return to. */
static hs_native_step step_by_code(hs_reader *reader, hs_native_position *position)
{
    hs_memory *memory = &reader->vm->memory;
    hs_emulator ahead =
        hs_emulator_at(memory->target->arch, hs_memory_address_space(memory), &position->registers);
    hs_landmark reached = hs_look_ahead_in_native_code(reader, &ahead);
    if (reached != HS_REACHED_SIGNAL_RETURN &&
        (reached != HS_REACHED_RETURN || !hs_follows_call(&ahead, ahead.registers.pc)))
        return HS_STEP_FAILED;
    position->registers = ahead.registers;
    position->is_at_call = reached == HS_REACHED_RETURN;
    return HS_STEP_TAKEN;
}

static hs_native_step take_step(hs_native *native, hs_reader *reader,
                                const hs_native_location *location, hs_native_position *position)
{
    hs_native_step step = HS_STEP_FAILED;
    bool was_sealed = native->memory->is_sealed;
    native->memory->is_sealed = false; /* code does not change, and the top of the stack is there */
    hs_address_space code = hs_memory_address_space(native->memory);
    /* A thread that clone has only just made has no caller. */
    if (!position->is_at_call &&
        native->memory->target->arch->is_new_thread(&code, &position->registers))
        step = HS_STEP_ROOT;
    else if (!location->rules && !position->is_at_call)
        step = step_by_code(reader, position);
    native->memory->is_sealed = was_sealed;
    return step == HS_STEP_FAILED ? hs_step_native(native, location, position) : step;
}

bool hs_unwind_native_run(hs_native *native, hs_reader *reader, hs_native_position *position,
                          hs_native_frames *frames)
{
    hs_native_step step = HS_STEP_TAKEN;
    for (int depth = 1; step == HS_STEP_TAKEN || step == HS_STEP_SKIPPED; depth++) {
        if (hs_is_in_code_cache(reader, position->registers.pc))
            return true;
        hs_native_frame frame = {
            .location = hs_native_location_at(native, position->registers.pc, position->is_at_call),
            .sp = hs_stack_pointer(native->memory->target->arch, &position->registers)};
        if (!frame.location || !HS_PUSH(&reader->scratch, *frames, frame))
            break;
        step = depth < RUN_LIMIT ? take_step(native, reader, frame.location, position)
                                 : HS_STEP_FAILED;
        if (step == HS_STEP_SKIPPED || step == HS_STEP_FAILED)
            HS_PUSH(&reader->scratch, *frames, (hs_native_frame){.sp = frame.sp});
    }
    return false;
}

hs_frame hs_model_frame(const hs_native_frame *frame)
{
    static const hs_routine gap = {.name = "<native frames may be missing>"};
    return (hs_frame){.kind = HS_FRAME_NATIVE,
                      .routine = frame->location ? frame->location->routine : &gap,
                      .line = frame->location ? frame->location->line : HS_UNKNOWN,
                      .sp = frame->sp};
}
