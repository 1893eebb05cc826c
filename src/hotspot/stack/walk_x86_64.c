/* Stepping from a frame that stands at a call to its caller. */
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/heap/zgc.h"
#include "hotspot/stack/walk.h"

/* Stubs do not count towards the depth, so they need a bound of their own. */
#define FRAME_LIMIT ((size_t)4 << 20)

hs_position hs_anchor_position(hs_reader *reader, hs_address anchor)
{
    hs_vm *vm = reader->vm;
    hs_position at = {hs_get(vm, anchor, reader->layout->anchor_pc),
                      hs_get(vm, anchor, reader->layout->anchor_sp),
                      hs_get(vm, anchor, reader->layout->anchor_fp)};
    if (at.sp && !at.pc)
        at.pc = hs_word(vm, at.sp - 8);
    return at;
}

/* Every frame ends with its caller's rbp and the return address. */
static hs_position caller_at(hs_vm *vm, hs_address sp)
{
    return (hs_position){hs_word(vm, sp - 8), sp, hs_word(vm, sp - 16)};
}

hs_position hs_position_below_entry(hs_reader *reader, hs_address entry)
{
    return caller_at(reader->vm, entry + reader->vm->unlisted.entry.size + 16);
}

hs_position hs_native_caller(hs_reader *reader, hs_position entry)
{
    return caller_at(reader->vm, entry.fp + 16);
}

const hs_site *hs_site_of(hs_reader *reader, hs_position at)
{
    hs_vm *vm = reader->vm;
    if (hs_is_in_interpreter(reader, at.pc))
        return hs_interpreted_site(reader, hs_word(vm, at.fp - HS_METHOD_SLOT),
                                   hs_word(vm, at.fp - vm->unlisted.bcp_slot));
    const hs_site *site = hs_compiled_site(reader, at.pc);
    if (!site || !hs_is_deopt_handler(site->blob, at.pc))
        return site;
    /* The frame awaits deoptimization, and has put its true return address aside. */
    const hs_site *original =
        hs_compiled_site(reader, hs_word(vm, at.sp + site->blob->original_pc_offset));
    return original && original->blob == site->blob ? original : NULL;
}

void hs_restart_walk(hs_walk *walk, const hs_java_thread *thread, hs_address entry,
                     hs_address last_entry)
{
    bool is_cut = thread->address || walk->reader->vm->unlisted.cuts_unmounted_stacks;
    walk->thread = thread;
    walk->entry = entry;
    walk->last_entry = last_entry;
    walk->frames.count = walk->depth = 0;
    walk->depth_limit = is_cut ? walk->reader->depth_limit : FRAME_LIMIT;
}

bool hs_add_frame(hs_walk *walk, hs_physical_frame frame)
{
    if (walk->depth >= walk->depth_limit || walk->frames.count == FRAME_LIMIT)
        return false;
    walk->depth += !frame.site && walk->depth > 0 && !walk->is_virtual;
    for (size_t i = 0; frame.site && i < frame.site->scopes.count; i++)
        walk->depth += !(walk->is_virtual && frame.site->scopes.items[i].method->is_hidden);
    return HS_PUSH(&walk->reader->scratch, walk->frames, frame);
}

/* It stands in for the return address where older frames are still in the heap, and starts by
 * loading rsp from the thread: mov rsp, [r15+d32] */
static bool is_return_barrier(hs_walk *walk, const hs_site *site, hs_address pc)
{
    return walk->entry && site->blob && !site->blob->method &&
           hs_vm_read(walk->reader->vm, pc, 3) == 0xa78b49;
}

static bool is_upcall_stub(const hs_site *site)
{
    return site->blob && !site->blob->method && strcasestr(site->blob->name, "upcall");
}

/* A step gives the caller's position, with an sp of 0 at the root; or it ends the walk. */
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
    if (!hs_is_on_stack(walk->thread, entry) || entry + 16 < at.sp)
        return (step){.end = HS_END_BAD_FRAME};
    if (by_barrier) {
        uint64_t pointer = hs_word(reader->vm, entry + reader->vm->unlisted.entry.continuation);
        pointer = hs_z_colour_stack_pointer(reader, walk->thread->address, 0, pointer);
        hs_stack_end end = hs_walk_continuation(walk, hs_resolve(reader, pointer));
        if (end != HS_END_ROOT)
            return (step){.end = end};
    }
    if (entry == walk->last_entry)
        return (step){0};
    walk->entry = hs_word(reader->vm, entry + reader->vm->unlisted.entry.parent);
    const hs_site *site = by_barrier ? NULL : hs_site_of(reader, at);
    if (site && !hs_add_frame(walk, (hs_physical_frame){.site = site, .at = at}))
        return (step){.end = HS_END_DEPTH_LIMIT};
    return (step){.next = hs_position_below_entry(reader, entry)};
}

static step take_step(hs_walk *walk, hs_position at)
{
    hs_reader *reader = walk->reader;
    hs_vm *vm = reader->vm;
    if (at.pc == reader->call_stub_return) {
        hs_address wrapper = hs_word(vm, at.fp + 8 * reader->layout->call_wrapper_slot);
        return cross_native_code(walk, at, wrapper + reader->layout->call_wrapper_anchor.at,
                                 wrapper);
    }
    bool is_interpreted = hs_is_in_interpreter(reader, at.pc);
    if (is_interpreted && (at.fp < at.sp || !hs_is_on_stack(walk->thread, at.fp)))
        return (step){.end = HS_END_BAD_FRAME};
    const hs_site *site = hs_site_of(reader, at);
    if (!site)
        return (step){.end = HS_END_BAD_FRAME};
    const hs_blob *blob = site->blob;
    if (is_return_barrier(walk, site, at.pc) ||
        (blob && blob->method && blob->method->is_continuation_entry))
        return leave_continuation(walk, at, !blob->method);
    if (is_upcall_stub(site)) {
        hs_address anchor = at.sp + hs_get(vm, blob->address, reader->layout->upcall_frame_data);
        return cross_native_code(walk, at, anchor, anchor + HS_UPCALL_THREAD);
    }
    if (blob && (blob->frame_size == 0 || (blob->method && !site->is_exact)))
        return (step){.end = HS_END_BAD_FRAME};
    if (!hs_add_frame(walk, (hs_physical_frame){.site = site, .at = at}))
        return (step){.end = HS_END_DEPTH_LIMIT};
    hs_position next = caller_at(vm, blob ? at.sp + blob->frame_size : at.fp + 16);
    if (!blob) /* an interpreted frame's locals stretch its caller's frame */
        next.sp = hs_frame_pointer_slot(vm, at.fp, HS_SENDER_SP_SLOT);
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
