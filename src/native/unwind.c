#include "native/unwind.h"

#include "arch/emulator.h"
#include "native/dwarf_expression.h"

#include <signal.h>

#define FRAME_SIZE_LIMIT ((uint64_t)1 << 20)

typedef enum { NO_RULE, RESTORED, NOT_KNOWN } restoration;

/* Leaves `*value` alone where the rules say nothing of the register. `number` is DWARF's. */
static restoration restore(const hs_dwarf_frame *frame, Dwarf_Frame *rules, int number,
                           uint64_t *value)
{
    Dwarf_Op room[3], *steps;
    size_t count;
    if (dwarf_frame_register(rules, number, room, &steps, &count) != 0 || count == 0)
        return NO_RULE;
    if (hs_evaluate_dwarf_location(frame, steps, count, value))
        return RESTORED;
    *value = 0;
    return NOT_KNOWN;
}

static hs_native_step step_by_rules(hs_native *native, const hs_native_location *location,
                                    hs_native_position *position)
{
    const hs_arch *arch = native->memory->target->arch;
    hs_dwarf_frame frame = {.memory = native->memory, .registers = &position->registers};
    hs_registers caller = position->registers;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_frame_cfa(location->rules, &steps, &count) != 0)
        return HS_STEP_FAILED;
    bool has_frame_address = hs_evaluate_dwarf(&frame, steps, count, &frame.frame_address);
    restoration pc = restore(&frame, location->rules, arch->dwarf.return_address, &caller.pc);
    if (pc == NO_RULE)
        return HS_STEP_ROOT;
    if (!has_frame_address || pc == NOT_KNOWN)
        return HS_STEP_FAILED;
    if (!caller.pc && !location->is_signal_return)
        return HS_STEP_ROOT;
    for (int number = 0; number < arch->register_count; number++) {
        int ours = arch->dwarf.general[number];
        if (location->is_signal_return || hs_is_callee_saved(arch, ours))
            restore(&frame, location->rules, number, &caller.general[ours]);
        else
            caller.general[ours] = 0;
    }
    caller.general[arch->stack_pointer] = frame.frame_address;
    /* Only a signal handler can have a stack of its own, and only a leaf can have no frame. */
    if (!location->is_signal_return &&
        frame.frame_address < hs_stack_pointer(arch, &position->registers) + position->is_at_call)
        return HS_STEP_FAILED;
    *position = (hs_native_position){caller, !location->is_signal_return};
    return HS_STEP_TAKEN;
}

/* Takes a caller that no rule vouches for, if a call instruction ends at its pc. The code is read
 * past the cache, which may be sealed. */
static bool accept_caller(hs_target *target, const hs_registers *caller,
                          hs_native_position *position)
{
    uint64_t code;
    if (!hs_target_read(target, caller->pc - sizeof code, &code, sizeof code) ||
        !target->arch->ends_with_call(code))
        return false;
    *position = (hs_native_position){*caller, true};
    return true;
}

static bool has_called_bad_address(hs_target *target, const hs_native_position *position)
{
    uint8_t byte;
    return !position->is_at_call && !hs_mapping_at(&target->mappings, position->registers.pc) &&
           !hs_target_read(target, position->registers.pc, &byte, 1);
}

/* The call has done no more than to leave its return address. */
static hs_native_step step_out_of_bad_call(hs_native *native, hs_native_position *position)
{
    hs_target *target = native->memory->target;
    hs_emulator returned =
        hs_emulator_at(target->arch, hs_memory_address_space(native->memory), &position->registers);
    target->arch->execute_return(&returned);
    hs_registers caller = hs_frame_registers(target->arch, returned.registers.pc,
                                             hs_emulator_sp(&returned), hs_emulator_fp(&returned));
    return accept_caller(target, &caller, position) ? HS_STEP_TAKEN : HS_STEP_FAILED;
}

static hs_native_step step_by_frame_pointer(hs_native *native, hs_native_position *position)
{
    hs_target *target = native->memory->target;
    const hs_arch *arch = target->arch;
    hs_address record = hs_frame_pointer(arch, &position->registers);
    hs_address slot = record + arch->frame_record.return_address;
    hs_registers caller = hs_frame_registers(
        arch, hs_memory_unsigned(native->memory, slot, 8), record + arch->frame_record.size,
        hs_memory_unsigned(native->memory, record + arch->frame_record.frame_pointer, 8));
    if (slot - hs_stack_pointer(arch, &position->registers) > FRAME_SIZE_LIMIT)
        return HS_STEP_FAILED;
    return accept_caller(target, &caller, position) ? HS_STEP_SKIPPED : HS_STEP_FAILED;
}

hs_native_step hs_step_native(hs_native *native, const hs_native_location *location,
                              hs_native_position *position)
{
    if (location->rules)
        return step_by_rules(native, location, position);
    if (location->is_program_start)
        return HS_STEP_ROOT;
    if (has_called_bad_address(native->memory->target, position))
        return step_out_of_bad_call(native, position);
    return step_by_frame_pointer(native, position);
}

int hs_signal_of_frame(hs_native *native, hs_address sp)
{
    const hs_arch *arch = native->memory->target->arch;
    uint64_t number = hs_memory_unsigned(native->memory, sp + arch->signal_frame.signal_number, 4);
    return number < NSIG ? (int)number : 0;
}
