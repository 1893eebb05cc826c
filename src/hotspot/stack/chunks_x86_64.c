/* The frames that a continuation keeps in the heap, in a chain of stack chunks. */
#include "hotspot/heap/objects.h"
#include "hotspot/stack/walk.h"

#define CHUNK_LIMIT 100000
#define HAS_BITMAP 16

#define CHUNK "jdk.internal.vm.StackChunk"

static const hs_java_field tail = HS_FIELD("jdk.internal.vm.Continuation", "tail"),
                           parent = HS_FIELD(CHUNK, "parent"), chunk_size = HS_FIELD(CHUNK, "size"),
                           chunk_sp = HS_FIELD(CHUNK, "sp"),
                           chunk_bottom = HS_OPTIONAL_FIELD(CHUNK, "bottom"),
                           argument_size = HS_OPTIONAL_FIELD(CHUNK, "argsize"),
                           chunk_flags = HS_FIELD(CHUNK, "flags");

/* Within a chunk, links to interpreted frames are relative. */
static hs_position position_at(hs_reader *reader, hs_address sp)
{
    hs_position at = {hs_word(reader->vm, sp - 8), sp, hs_word(reader->vm, sp - 16)};
    if (hs_is_in_interpreter(reader, at.pc))
        at.fp = sp - 16 + 8 * at.fp;
    return at;
}

static hs_stack_end walk_frames(hs_walk *walk, hs_physical_frame frame, hs_address sp,
                                hs_address end)
{
    hs_reader *reader = walk->reader;
    hs_vm *vm = reader->vm;
    for (hs_address own_sp = sp; sp < end;) {
        frame.at = position_at(reader, sp);
        frame.at.sp = own_sp;
        bool is_interpreted = hs_is_in_interpreter(reader, frame.at.pc);
        if (is_interpreted && (frame.at.fp < sp || frame.at.fp >= end))
            return HS_END_BAD_FRAME;
        frame.site = hs_site_of(reader, frame.at);
        const hs_blob *blob = frame.site ? frame.site->blob : NULL;
        if (!frame.site || (blob && (!blob->frame_size || (blob->method && !frame.site->is_exact))))
            return HS_END_BAD_FRAME;
        if (!hs_add_frame(walk, frame))
            return HS_END_DEPTH_LIMIT;
        hs_address before = sp;
        if (blob) {
            own_sp = sp = own_sp + blob->frame_size;
            if (sp >= end - 16)
                break;
        } else {
            if (hs_frame_pointer_slot(vm, frame.at.fp, vm->unlisted.locals_slot) + 8 >= end)
                break;
            sp = frame.at.fp + 16;
            own_sp = hs_frame_pointer_slot(vm, frame.at.fp, HS_SENDER_SP_SLOT);
        }
        if (sp <= before)
            return HS_END_BAD_FRAME;
    }
    return HS_END_ROOT;
}

static hs_stack_end walk_chunk(hs_walk *walk, hs_address chunk)
{
    hs_reader *reader = walk->reader;
    const hs_class *class = hs_class_of(reader, chunk);
    int64_t size = hs_integer_field(reader, chunk, &chunk_size, 4, -1);
    int64_t sp = hs_integer_field(reader, chunk, &chunk_sp, 4, -1);
    int64_t bottom = hs_integer_field(reader, chunk, &chunk_bottom, 4,
                                      size - hs_integer_field(reader, chunk, &argument_size, 4, 0));
    if (!class || sp < 0 || bottom > size)
        return HS_END_BAD_FRAME;
    hs_address start = chunk + hs_instance_size(class->layout);
    hs_physical_frame frame = {
        .chunk_end = start + 8 * (uint64_t)size,
        .has_narrow_slots = reader->heap.compressed_oops &&
                            hs_integer_field(reader, chunk, &chunk_flags, 1, 0) & HAS_BITMAP};
    return sp >= bottom
               ? HS_END_ROOT
               : walk_frames(walk, frame, start + 8 * (uint64_t)sp, start + 8 * (uint64_t)bottom);
}

hs_stack_end hs_walk_continuation(hs_walk *walk, hs_address continuation)
{
    if (!hs_field_slot(walk->reader, continuation, &tail))
        return HS_END_BAD_FRAME;
    hs_address chunk = hs_reference_field(walk->reader, continuation, &tail);
    for (int i = 0; chunk; i++, chunk = hs_reference_field(walk->reader, chunk, &parent)) {
        hs_stack_end end = i < CHUNK_LIMIT ? walk_chunk(walk, chunk) : HS_END_BAD_FRAME;
        if (end != HS_END_ROOT)
            return end;
    }
    return HS_END_ROOT;
}
