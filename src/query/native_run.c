#include "query/native_run.h"

#include "arch/x86_64/lookahead_x86_64.h"

#define STRETCH_LIMIT 4096

/* Assembly routines often lack unwind rules. Their own code then shows where they return to. */
static hs_native_step step_by_code(hs_reader *reader, hs_native_position *position)
{
    hs_vm *vm = reader->vm;
    hs_machine machine = {.pc = position->registers.pc};
    memcpy(machine.general, position->registers.general, sizeof machine.general);
    /* A thread that clone has only just made has no caller. */
    if (!position->is_at_call && hs_is_newborn(vm, &machine))
        return HS_STEP_ROOT;
    hs_landmark reached = hs_look_ahead(reader, NULL, &machine);
    if (reached != HS_REACHED_SIGNAL_RETURN &&
        (reached != HS_REACHED_RETURN || !hs_follows_call(vm, machine.pc)))
        return HS_STEP_FAILED;
    position->registers.pc = machine.pc;
    memcpy(position->registers.general, machine.general, sizeof machine.general);
    position->is_at_call = reached == HS_REACHED_RETURN;
    return HS_STEP_TAKEN;
}

static hs_native_step take_step(hs_native *native, hs_reader *reader, const hs_place *place,
                                hs_native_position *position)
{
    hs_native_step step = HS_STEP_FAILED;
    bool was_sealed = native->memory->is_sealed;
    native->memory->is_sealed = false; /* code does not change, and the top of the stack is there */
    if (!place->rules && !position->is_at_call)
        step = step_by_code(reader, position);
    native->memory->is_sealed = was_sealed;
    return step == HS_STEP_FAILED ? hs_step_native(native, place, position) : step;
}

bool hs_unwind_native_run(hs_native *native, hs_reader *reader, hs_native_position *position,
                          hs_native_frames *frames)
{
    hs_native_step step = HS_STEP_TAKEN;
    for (int depth = 1; step < HS_STEP_ROOT; depth++) {
        if (hs_is_in_code_cache(reader, position->registers.pc))
            return true;
        hs_native_frame frame = {hs_place_at(native, position->registers.pc, position->is_at_call),
                                 *position};
        if (!frame.place || !HS_PUSH(&reader->scratch, *frames, frame))
            break;
        step = depth < STRETCH_LIMIT ? take_step(native, reader, frame.place, position)
                                     : HS_STEP_FAILED;
        if (step == HS_STEP_SKIPPED || step == HS_STEP_FAILED)
            HS_PUSH(&reader->scratch, *frames, (hs_native_frame){.position = frame.position});
    }
    return false;
}

hs_frame hs_model_frame(const hs_native_frame *frame)
{
    static const hs_routine gap = {.name = "<native frames may be missing>"};
    return (hs_frame){.kind = HS_FRAME_NATIVE,
                      .routine = frame->place ? frame->place->routine : &gap,
                      .line = frame->place ? frame->place->line : HS_UNKNOWN,
                      .sp = frame->position.registers.general[HS_RSP]};
}
