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
static uint64_t read_register(const hs_walk *walk, const hs_physical_frame *frame,
                              uint64_t vm_register)
{
    const hs_arch *arch = walk->cpu->arch;
    uint64_t number = vm_register / walk->cpu->vm_regs_per_register;
    if (number == (uint64_t)arch->frame_pointer)
        return frame->at.fp;
    if (frame == walk->frames.items)
        return frame->is_approximate && number < (uint64_t)arch->register_count
                   ? hs_java_registers(walk->thread)->general[number]
                   : 0;
    const hs_physical_frame *callee = frame - 1;
    if (!callee->site || !callee->site->blob)
        return 0;
    int64_t offset =
        hs_saved_register_offset(walk->reader, callee->site->blob, callee->at.pc, vm_register);
    return offset < 0 ? 0 : hs_word(walk->reader->vm, callee->at.sp + (uint64_t)offset);
}

hs_address hs_load_frame_value(const hs_walk *walk, const hs_physical_frame *frame,
                               hs_scope_value value)
{
    hs_reader *reader = walk->reader;
    switch (value.kind) {
    case HS_VALUE_IN_FRAME:
        return resolve(walk, frame, hs_word(reader->vm, frame->at.sp + value.at), value.is_narrow);
    case HS_VALUE_IN_REGISTER:
        return resolve(walk, frame, read_register(walk, frame, value.at), value.is_narrow);
    case HS_VALUE_CONSTANT:
    case HS_VALUE_SCALAR_REPLACED:
        return hs_resolve_oop(reader,
                              hs_z_colour_code_pointer(reader, frame->site->blob->frame_complete,
                                                       hs_word(reader->vm, value.at)));
    default:
        return 0;
    }
}
