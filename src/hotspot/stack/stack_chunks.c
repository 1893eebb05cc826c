/* A StackChunk is a Java object whose fields are followed by a piece of stack
 * (instanceStackChunkKlass.hpp). Its fields count words from the start of that piece:
 *
 *     size      the end
 *               the stack arguments of the oldest frame
 *     bottom    older JDKs have the size of those arguments instead
 *               frames, as they would lie on a stack
 *     sp        the newest frame; its pc and fp are below it, as if it had made a call
 *     0
 *
 * The collector moves it, so what points into an interpreted frame is relative to that frame. */
#include "hotspot/stack/stack_chunks.h"

#include "hotspot/heap/loose_words.h"
#include "hotspot/heap/objects.h"

#define CHUNK_LIMIT 100000
#define HASHED_WORD_LIMIT ((int64_t)1 << 22)

#define CHUNK "jdk.internal.vm.StackChunk"

static const hs_java_field tail = HS_FIELD("jdk.internal.vm.Continuation", "tail"),
                           parent = HS_FIELD(CHUNK, "parent"), chunk_size = HS_FIELD(CHUNK, "size"),
                           chunk_sp = HS_FIELD(CHUNK, "sp"),
                           chunk_bottom = HS_OPTIONAL_FIELD(CHUNK, "bottom"),
                           argument_size = HS_OPTIONAL_FIELD(CHUNK, "argsize");

/* The link to an interpreted frame is a count of words from the link itself. */
static hs_position position_at(const hs_walk *walk, hs_address sp)
{
    hs_address link = hs_link_below(walk->cpu, sp);
    hs_position at = hs_sender_at(walk->reader->vm, walk->cpu, link);
    if (hs_is_in_interpreter(walk->reader, at.pc))
        at.fp = link + 8 * at.fp;
    return at;
}

/* As StackChunkFrameStream::next. A frame's pc is found from `sp`, and its contents from its
 * unextended sp; they differ where an interpreted callee has put its locals in between. */
static hs_stack_end walk_frames(hs_walk *walk, hs_physical_frame frame, hs_address sp,
                                hs_address end)
{
    hs_vm *vm = walk->reader->vm;
    for (hs_address unextended_sp = sp; sp < end;) {
        frame.at = position_at(walk, sp);
        frame.at.sp = unextended_sp;
        bool is_interpreted = hs_is_in_interpreter(walk->reader, frame.at.pc);
        if (is_interpreted && (frame.at.fp < sp || frame.at.fp >= end))
            return HS_END_BAD_FRAME;
        frame.site = hs_site_of(walk, frame.at);
        if (!frame.site || (frame.site->blob && !hs_has_complete_frame(frame.site)))
            return HS_END_BAD_FRAME;
        if (!hs_add_frame(walk, frame))
            return HS_END_DEPTH_LIMIT;
        hs_address before = sp;
        if (frame.site->blob) {
            unextended_sp = sp = unextended_sp + frame.site->blob->frame_size;
            if (sp >= hs_link_below(walk->cpu, end))
                break;
        } else {
            if (hs_interpreter_stack_slot(vm, frame.at.fp, walk->interpreter->locals) + 8 >= end)
                break;
            sp = hs_words_from(frame.at.fp, walk->cpu->sender_sp_offset);
            unextended_sp =
                hs_interpreter_stack_slot(vm, frame.at.fp, walk->interpreter->sender_sp);
        }
        if (sp <= before)
            return HS_END_BAD_FRAME;
    }
    return HS_END_ROOT;
}

hs_stack_end hs_walk_chunk(hs_walk *walk, hs_address chunk)
{
    hs_reader *reader = walk->reader;
    const hs_class *class = hs_class_of(reader, chunk);
    int64_t size = hs_integer_field(reader, chunk, &chunk_size, 4, -1);
    int64_t sp = hs_integer_field(reader, chunk, &chunk_sp, 4, -1);
    int64_t bottom = hs_integer_field(reader, chunk, &chunk_bottom, 4,
                                      size - hs_integer_field(reader, chunk, &argument_size, 4, 0));
    if (!class || sp < 0 || bottom > size)
        return HS_END_BAD_FRAME;
    hs_address start = chunk + hs_instance_size(class->layout_helper);
    hs_physical_frame frame = {.chunk_end = start + 8 * (uint64_t)size,
                               .has_narrow_slots = reader->heap.compressed_oops &&
                                                   hs_chunk_has_bitmap(reader, chunk)};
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
        hs_stack_end end = i < CHUNK_LIMIT ? hs_walk_chunk(walk, chunk) : HS_END_BAD_FRAME;
        if (end != HS_END_ROOT)
            return end;
    }
    return HS_END_ROOT;
}

uint64_t hs_hash_continuation(hs_reader *reader, hs_address continuation)
{
    const int64_t below_sp = 2; /* the pc and fp of the newest frame */
    uint64_t hash = continuation;
    int64_t words = 0;
    hs_address chunk = hs_reference_field(reader, continuation, &tail);
    for (int i = 0; chunk && i < CHUNK_LIMIT;
         i++, chunk = hs_reference_field(reader, chunk, &parent)) {
        const hs_class *class = hs_class_of(reader, chunk);
        int64_t size = hs_integer_field(reader, chunk, &chunk_size, 4, -1);
        int64_t sp = hs_integer_field(reader, chunk, &chunk_sp, 4, -1);
        hash = hs_mix(hs_mix(hash, chunk), (uint64_t)sp);
        for (int64_t at = sp - below_sp; class && sp >= 0 && at < size && words < HASHED_WORD_LIMIT;
             at++, words++)
            hash = hs_mix(hash, hs_word(reader->vm, chunk + hs_instance_size(class->layout_helper) +
                                                        8 * (uint64_t)at));
    }
    return hash;
}
