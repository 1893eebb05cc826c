#include "hotspot/heap/loose_words.h"

#include "hotspot/cpu/cpu_list.h"
#include "hotspot/heap/heap_ranges.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/zgc.h"

/* stackChunkOop.hpp. A collector that stops the world adds the bitmap when it first meets a chunk.
 */
#define CHUNK_HAS_BITMAP (1 << 4)

/* It may be a reference, or hold two compressed ones. */
static bool visit_word(const hs_candidate_visitor *visitor, uint64_t word)
{
    hs_reader *reader = visitor->reader;
    /* Shenandoah's forwarding pointer lies in the object, which is not worth reading for a number.
     */
    bool may_be_wide = !reader->heap.is_shenandoah || hs_is_allocated(reader, word);
    bool goes_on = visitor->visit(visitor->context, may_be_wide ? hs_resolve_oop(reader, word) : 0);
    for (; goes_on && reader->heap.compressed_oops && word; word >>= 32)
        if (hs_is_allocated(reader, hs_decode_narrow_oop(&reader->heap, (uint32_t)word)))
            goes_on =
                visitor->visit(visitor->context, hs_resolve_narrow_oop(reader, (uint32_t)word));
    return goes_on;
}

hs_address hs_visit_register_words(const hs_candidate_visitor *visitor,
                                   const hs_java_thread *thread)
{
    hs_reader *reader = visitor->reader;
    const hs_registers *registers =
        hs_is_in_motion(reader, thread) ? hs_java_registers(thread) : NULL;
    if (!registers)
        return thread->last_java_sp;
    for (size_t i = 0; i < HS_REGISTER_LIMIT; i++)
        visit_word(visitor,
                   hs_z_colour_stack_pointer(reader, thread->address, 0, registers->general[i]));
    return hs_stack_pointer(reader->vm->memory.target->arch, registers) & ~UINT64_C(7);
}

void hs_visit_stack_words(const hs_candidate_visitor *visitor, const hs_java_thread *thread,
                          hs_address from, hs_address to)
{
    hs_reader *reader = visitor->reader;
    for (hs_address at = from; at < to && hs_is_on_stack(thread, at); at += 8) {
        uint64_t word;
        if (!hs_try_read(reader->vm, at, 8, &word))
            return;
        if (hs_is_on_stack(thread, word))
            continue;
        uint64_t coloured = hs_z_colour_stack_pointer(reader, thread->address, at, word);
        if (!visit_word(visitor, coloured))
            return;
        /* The frame that holds it may begin within the part that ZGC has brought up to date. */
        if (coloured != word)
            visit_word(visitor, hs_z_colour_stack_pointer(reader, thread->address, 0, word));
    }
}

bool hs_chunk_has_bitmap(hs_reader *reader, hs_address chunk)
{
    static const hs_java_field flags = HS_FIELD(HS_STACK_CHUNK_CLASS, "flags");
    return hs_integer_field(reader, chunk, &flags, 1, 0) & CHUNK_HAS_BITMAP;
}

/* The bitmap follows the stack, and has a bit for each place in it where an oop could lie. */
static void visit_marked_slots(const hs_candidate_visitor *visitor, hs_address start,
                               hs_address top, hs_address end)
{
    hs_reader *reader = visitor->reader;
    uint64_t width = reader->heap.compressed_oops ? 4 : 8, bits = 0;
    for (hs_address at = top; at < end; at += width) {
        uint64_t index = (at - start) / width;
        if ((at == top || index % 64 == 0) &&
            !(hs_is_allocated(reader, at) &&
              hs_try_read(reader->vm, end + index / 64 * 8, 8, &bits)))
            return;
        if (bits >> index % 64 & 1 && !visitor->visit(visitor->context, hs_load_oop(reader, at)))
            return;
    }
}

void hs_visit_chunk_words(const hs_candidate_visitor *visitor, hs_address chunk)
{
    static const hs_java_field size = HS_FIELD(HS_STACK_CHUNK_CLASS, "size"),
                               sp = HS_FIELD(HS_STACK_CHUNK_CLASS, "sp");
    hs_reader *reader = visitor->reader;
    const hs_class *class = hs_class_of(reader, chunk);
    if (!class)
        return;
    hs_address start = chunk + hs_instance_size(class->layout_helper);
    hs_address end = start + 8 * (uint64_t)(uint32_t)hs_integer_field(reader, chunk, &size, 4, 0);
    hs_address top_sp = start + 8 * (uint64_t)(uint32_t)hs_integer_field(reader, chunk, &sp, 4, 0);
    /* The top frame's return address and its saved frame pointer lie below a chunk's sp. Compiled
     * code uses the frame pointer like any other register. */
    hs_address top = hs_words_from(
        top_sp, -hs_hotspot_cpu_of(reader->vm->memory.target->arch)->sender_sp_offset);
    if (hs_chunk_has_bitmap(reader, chunk) && top >= start) {
        visit_marked_slots(visitor, start, top, end);
        return;
    }
    uint64_t word;
    for (hs_address at = top; at < end && hs_is_allocated(reader, at); at += 8)
        if (!hs_try_read(reader->vm, at, 8, &word) ||
            !visit_word(visitor, hs_z_colour_chunk_pointer(reader, end, word)))
            return;
}
