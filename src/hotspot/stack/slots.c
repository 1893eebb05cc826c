#include "hotspot/stack/slots.h"

#include "hotspot/code/oop_maps.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/zgc.h"

static hs_address resolve(const hs_walk *walk, const hs_physical_frame *frame, uint64_t bits,
                          bool is_narrow)
{
    hs_reader *reader = walk->reader;
    if (is_narrow || frame->has_narrow_slots)
        return hs_resolve_narrow_oop(reader, (uint32_t)bits);
    if (reader->heap.compressed_oops && bits == reader->heap.oop_base)
        return 0; /* compiled code decodes null without a check */
    return hs_resolve_oop(
        reader, frame->chunk_end
                    ? hs_z_colour_chunk_pointer(reader, frame->chunk_end, bits)
                    : hs_z_colour_stack_pointer(reader, walk->thread->address, frame->at.sp, bits));
}

hs_address hs_load_frame_slot(const hs_walk *walk, const hs_physical_frame *frame, hs_address slot)
{
    return resolve(walk, frame, hs_word(walk->reader->vm, slot), false);
}

/* Java code keeps only the frame pointer across a call. A stub that needs more says where it put
 * them. */
static bool read_register(const hs_walk *walk, const hs_physical_frame *frame, uint64_t vm_register,
                          uint64_t *bits)
{
    const hs_arch *arch = walk->cpu->arch;
    uint64_t number = vm_register / walk->cpu->vm_regs_per_register;
    if (number == (uint64_t)arch->frame_pointer) {
        *bits = frame->at.fp;
        return true;
    }
    if (frame == walk->frames.items) {
        bool is_held = frame->is_approximate && number < (uint64_t)arch->register_count;
        *bits = is_held ? hs_java_registers(walk->thread)->general[number] : 0;
        return is_held;
    }
    const hs_physical_frame *callee = frame - 1;
    if (!callee->site || !callee->site->blob)
        return false;
    int64_t offset =
        hs_saved_register_offset(walk->reader, callee->site->blob, callee->at.pc, vm_register);
    return offset >= 0 && hs_try_read(walk->reader->vm, callee->at.sp + (uint64_t)offset, 8, bits);
}

bool hs_read_frame_number(const hs_walk *walk, const hs_physical_frame *frame, hs_scope_value value,
                          uint64_t *bits)
{
    *bits = value.kind == HS_SCOPE_CONSTANT_NUMBER ? value.at : 0;
    if (value.kind == HS_SCOPE_IN_FRAME)
        return hs_try_read(walk->reader->vm, frame->at.sp + value.at, 8, bits);
    if (value.kind == HS_SCOPE_IN_REGISTER)
        return read_register(walk, frame, value.at, bits);
    return value.kind == HS_SCOPE_CONSTANT_NUMBER;
}

hs_address hs_load_frame_value(const hs_walk *walk, const hs_physical_frame *frame,
                               hs_scope_value value)
{
    hs_reader *reader = walk->reader;
    uint64_t bits;
    if (!value.is_oop)
        return 0;
    if (hs_read_frame_number(walk, frame, value, &bits))
        return resolve(walk, frame, bits, value.is_narrow);
    if (!value.at ||
        (value.kind != HS_SCOPE_CONSTANT_OOP && value.kind != HS_SCOPE_SCALAR_REPLACED))
        return 0;
    HS_READS_CONSTANTS(&reader->vm->memory);
    return hs_resolve_oop(reader,
                          hs_z_colour_code_pointer(reader, frame->site->blob->frame_complete,
                                                   hs_word(reader->vm, value.at)));
}

/* Locals lie downwards from the first. */
hs_address hs_local_slot(const hs_walk *walk, const hs_physical_frame *frame, uint32_t index)
{
    return hs_interpreter_stack_slot(walk->reader->vm, frame->at.fp, walk->interpreter->locals) -
           8 * (uint64_t)index;
}

hs_scope_values hs_compiled_locals(hs_reader *reader, const hs_code_blob *blob,
                                   const hs_scope_desc *scope)
{
    const hs_scope_values *known = hs_map_get(&reader->scope_locals, (uintptr_t)scope);
    if (known)
        return *known;
    hs_scope_values found = hs_read_scope_values(reader, blob, scope->locals, scope->objects);
    hs_map_put(&reader->scratch, &reader->scope_locals, (uintptr_t)scope,
               hs_arena_copy(&reader->scratch, &found, 1, sizeof found));
    return found;
}
