/* A thread's stack, from its top, may hold any number of these in turn:
 *
 *     native code       unless the thread is in Java; its JavaFrameAnchor then leads to the next
 *     Java frames       interpreted and compiled ones, and stubs
 *     an entry frame    the call stub's or an upcall stub's, where native code called Java. It has
 *                       saved the anchor that leads to the Java frames before, if there are any
 *
 * A mounted continuation starts at an enterSpecial frame, which holds its ContinuationEntry. Its
 * older frames may still be in the heap; the oldest on the stack then returns to the return
 * barrier.
 */
#include "hotspot/stack/walk.h"

#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/zgc.h"

/* In bytes: how far the sp at which a continuation ends may lie above its entry. */
#define ENTRY_SLACK 16

/* JavaFrameAnchor::make_walkable: an anchor without a pc has it just below its sp. */
hs_position hs_anchor_position(hs_reader *reader, hs_address anchor)
{
    hs_vm *vm = reader->vm;
    hs_position at = {hs_get(vm, anchor, reader->layout->anchor_pc),
                      hs_get(vm, anchor, reader->layout->anchor_sp),
                      hs_get(vm, anchor, reader->layout->anchor_fp)};
    if (at.sp && !at.pc) {
        const hs_hotspot_cpu *cpu = hs_reader_cpu(reader);
        at.pc = hs_return_address(vm, cpu, hs_link_below(cpu, at.sp));
    }
    return at;
}

/* ContinuationEntry::entry_fp: the link of the enterSpecial frame follows the entry. */
hs_position hs_position_below_entry(hs_reader *reader, hs_address entry)
{
    return hs_sender_at(reader->vm, hs_reader_cpu(reader), entry + reader->vm->unlisted.entry.size);
}

hs_position hs_native_caller(hs_reader *reader, hs_position entry)
{
    return hs_sender_at(reader->vm, hs_reader_cpu(reader), entry.fp);
}

static bool is_return_barrier(hs_walk *walk, const hs_site *site, hs_address pc)
{
    if (!walk->entry || !site->blob || site->blob->method)
        return false;
    HS_READS_CONSTANTS(&walk->reader->vm->memory);
    hs_address_space memory = hs_memory_address_space(&walk->reader->vm->memory);
    return walk->cpu->is_return_barrier(&memory, pc);
}

static bool is_upcall_stub(const hs_site *site)
{
    return site->blob && !site->blob->method && strcasestr(site->blob->name, "upcall");
}

/* A step gives the sender's position, with an sp of 0 at the root; or it ends the walk. */
typedef struct {
    hs_position next;
    hs_stack_end end; /* HS_END_ROOT while all is well */
} step;

static step cross_native_code(hs_walk *walk, hs_position at, hs_address anchor,
                              hs_address thread_slot)
{
    hs_reader *reader = walk->reader;
    if (anchor < at.sp || !hs_is_on_stack(walk->thread, anchor) ||
        hs_word(reader->vm, thread_slot) != walk->thread->address)
        return (step){.end = HS_END_BAD_FRAME};
    hs_position next = hs_anchor_position(reader, anchor);
    bool added = hs_add_frame(walk, (hs_physical_frame){.at = at});
    return (step){next, added || !next.sp ? HS_END_ROOT : HS_END_DEPTH_LIMIT};
}

static step leave_continuation(hs_walk *walk, hs_position at, bool by_barrier)
{
    hs_reader *reader = walk->reader;
    hs_address entry = walk->entry;
    if (!hs_is_on_stack(walk->thread, entry) || entry + ENTRY_SLACK < at.sp)
        return (step){.end = HS_END_BAD_FRAME};
    if (by_barrier) {
        uint64_t pointer = hs_word(reader->vm, entry + reader->vm->unlisted.entry.continuation);
        pointer = hs_z_colour_stack_pointer(reader, walk->thread->address, 0, pointer);
        hs_stack_end end = hs_walk_continuation(walk, hs_resolve_oop(reader, pointer));
        if (end != HS_END_ROOT)
            return (step){.end = end};
    }
    if (entry == walk->last_entry)
        return (step){0};
    walk->entry = hs_word(reader->vm, entry + reader->vm->unlisted.entry.parent);
    const hs_site *site = by_barrier ? NULL : hs_site_of(walk, at);
    if (site && !hs_add_frame(walk, (hs_physical_frame){.site = site, .at = at}))
        return (step){.end = HS_END_DEPTH_LIMIT};
    return (step){.next = hs_position_below_entry(reader, entry)};
}

static step take_step(hs_walk *walk, hs_position at)
{
    hs_reader *reader = walk->reader;
    hs_vm *vm = reader->vm;
    if (at.pc == reader->call_stub_return) {
        /* javaCalls.hpp: a JavaCallWrapper starts with its thread. */
        hs_address wrapper = hs_call_wrapper(walk, at.fp);
        return cross_native_code(walk, at, wrapper + reader->layout->call_wrapper_anchor.at,
                                 wrapper);
    }
    bool is_interpreted = hs_is_in_interpreter(reader, at.pc);
    if (is_interpreted && (at.fp < at.sp || !hs_is_on_stack(walk->thread, at.fp)))
        return (step){.end = HS_END_BAD_FRAME};
    const hs_site *site = hs_site_of(walk, at);
    if (!site)
        return (step){.end = HS_END_BAD_FRAME};
    const hs_code_blob *blob = site->blob;
    if (is_return_barrier(walk, site, at.pc) ||
        (blob && blob->method && blob->method->is_continuation_entry))
        return leave_continuation(walk, at, !blob->method);
    if (is_upcall_stub(site)) {
        /* codeBlob.hpp: UpcallStub::FrameData starts with the anchor. */
        hs_address anchor = at.sp + hs_get(vm, blob->address, reader->layout->upcall_frame_data);
        return cross_native_code(walk, at, anchor, anchor + HS_UPCALL_THREAD);
    }
    if (blob && !hs_has_complete_frame(site))
        return (step){.end = HS_END_BAD_FRAME};
    if (!hs_add_frame(walk, (hs_physical_frame){.site = site, .at = at}))
        return (step){.end = HS_END_DEPTH_LIMIT};
    hs_address link = blob ? hs_link_below(walk->cpu, at.sp + blob->frame_size) : at.fp;
    hs_position next = hs_sender_at(vm, walk->cpu, link);
    if (!blob) /* its locals have extended the sender's frame: this is the "unextended sp" */
        next.sp = hs_interpreter_stack_slot(vm, at.fp, walk->interpreter->sender_sp);
    return (step){next, next.sp ? HS_END_ROOT : HS_END_BAD_FRAME};
}

hs_stack_end hs_walk_from(hs_walk *walk, hs_position at)
{
    for (hs_address floor = 0;;) {
        uint64_t faults = walk->reader->vm->memory.faults;
        if (at.sp <= floor || !hs_is_on_stack(walk->thread, at.sp))
            return HS_END_BAD_FRAME;
        step taken = take_step(walk, at);
        if (taken.end == HS_END_BAD_FRAME && walk->reader->vm->memory.faults != faults)
            return HS_END_UNREADABLE;
        if (taken.end != HS_END_ROOT || !taken.next.sp)
            return taken.end;
        floor = at.sp;
        at = taken.next;
    }
}
