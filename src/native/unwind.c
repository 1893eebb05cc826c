#include "native/unwind.h"

#include "arch/emulator.h"
#include "native/dwarf_expression.h"

#include <signal.h>

#define FRAME_SIZE_LIMIT ((uint64_t)1 << 20)

typedef enum { UNDEFINED, SAME_VALUE, RESTORED, NOT_KNOWN } restoration;

/* Leaves `*value` alone where the rules say nothing of the register. `number` is DWARF's. */
static restoration restore(const hs_dwarf_frame *frame, Dwarf_Frame *rules, int number,
                           uint64_t *value)
{
    Dwarf_Op room[3], *steps;
    size_t count;
    if (dwarf_frame_register(rules, number, room, &steps, &count) != 0)
        return UNDEFINED;
    if (count == 0)
        return steps ? UNDEFINED : SAME_VALUE;
    if (hs_evaluate_dwarf_location(frame, steps, count, value))
        return RESTORED;
    *value = 0;
    return NOT_KNOWN;
}

/* A leaf function, or one that has not saved it yet, has its return address in the link register.
 */
static restoration restore_pc(const hs_dwarf_frame *frame, Dwarf_Frame *rules, hs_address *pc)
{
    const hs_target *target = frame->memory->target;
    const hs_arch *arch = target->arch;
    restoration found = restore(frame, rules, arch->dwarf.return_address, pc);
    if (found == SAME_VALUE && arch->link_register == HS_NO_REGISTER)
        return UNDEFINED;
    if (found == SAME_VALUE && !(*pc = frame->registers->general[arch->link_register]))
        return NOT_KNOWN;
    *pc &= ~hs_signature_bits(target);
    return found;
}

/* The rules count from sp, which a step by the frame pointer has only bounded. They also say where
 * the frame record is, and the frame pointer must point to that. */
static bool correct_frame_address(hs_dwarf_frame *frame, Dwarf_Frame *rules)
{
    const hs_arch *arch = frame->memory->target->arch;
    Dwarf_Op room[3], *steps;
    size_t count;
    hs_address slot;
    if (dwarf_frame_register(rules, arch->dwarf.return_address, room, &steps, &count) != 0 ||
        count == 0 || !hs_evaluate_dwarf(frame, steps, count, &slot))
        return false;
    uint64_t shortfall =
        hs_frame_pointer(arch, frame->registers) + arch->frame_record.return_address - slot;
    frame->frame_address += shortfall;
    return shortfall <= FRAME_SIZE_LIMIT;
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
    if (has_frame_address && position->is_sp_too_low)
        has_frame_address = correct_frame_address(&frame, location->rules);
    restoration pc = restore_pc(&frame, location->rules, &caller.pc);
    if (pc == UNDEFINED)
        return HS_STEP_ROOT;
    if (!has_frame_address || pc == NOT_KNOWN)
        return HS_STEP_FAILED;
    if (!caller.pc)
        return HS_STEP_ROOT;
    for (int number = 0; number < arch->register_count; number++) {
        int ours = arch->dwarf.general[number];
        if (hs_is_callee_saved(arch, ours))
            restore(&frame, location->rules, number, &caller.general[ours]);
        else
            caller.general[ours] = 0;
    }
    caller.general[arch->stack_pointer] = frame.frame_address;
    /* Only a leaf can have no frame. */
    if (frame.frame_address < hs_stack_pointer(arch, &position->registers) + position->is_at_call)
        return HS_STEP_FAILED;
    *position = (hs_native_position){.registers = caller, .is_at_call = true};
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
    *position = (hs_native_position){.registers = *caller, .is_at_call = true};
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
        arch, hs_memory_return_address(native->memory, slot), record + arch->frame_record.size,
        hs_memory_unsigned(native->memory, record + arch->frame_record.frame_pointer, 8));
    if (slot - hs_stack_pointer(arch, &position->registers) > FRAME_SIZE_LIMIT ||
        !accept_caller(target, &caller, position))
        return HS_STEP_FAILED;
    position->is_sp_too_low = !arch->frame_record.is_at_top;
    return HS_STEP_SKIPPED;
}

/* The kernel's layout is surer than rules: older vDSOs of aarch64 have some, for x29 and x30 only.
 */
static hs_native_step step_out_of_handler(hs_native *native, hs_native_position *position)
{
    hs_emulator returned =
        hs_emulator_at(native->memory->target->arch, hs_memory_address_space(native->memory),
                       &position->registers);
    uint64_t faults = native->memory->faults;
    hs_emulator_return_from_signal(&returned);
    if (native->memory->faults != faults)
        return HS_STEP_FAILED;
    *position = (hs_native_position){.registers = returned.registers};
    return HS_STEP_TAKEN;
}

hs_native_step hs_step_native(hs_native *native, const hs_native_location *location,
                              hs_native_position *position)
{
    if (location->is_signal_return)
        return step_out_of_handler(native, position);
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
