#include "hotspot/stack/java_stack.h"

#include "hotspot/stack/running.h"

#define ENTRY_LIMIT 1000
#define SEARCH_LIMIT ((uint64_t)1 << 20)

hs_address hs_find_virtual_entry(hs_reader *reader, const hs_java_thread *thread)
{
    hs_address entry = hs_get(reader->vm, thread->address, reader->layout->thread_cont_entry);
    for (int i = 0; i < ENTRY_LIMIT && hs_is_on_stack(thread, entry); i++) {
        if (hs_vm_read(reader->vm, entry + reader->vm->unlisted.entry.flags, 4))
            return entry;
        entry = hs_word(reader->vm, entry + reader->vm->unlisted.entry.parent);
    }
    return 0;
}

hs_stack_end hs_walk_carrier(hs_walk *walk, const hs_java_thread *thread)
{
    hs_restart_walk(
        walk, thread,
        hs_word(walk->reader->vm, thread->virtual_entry + walk->reader->vm->unlisted.entry.parent),
        0);
    return hs_walk_from(walk, hs_position_below_entry(walk->reader, thread->virtual_entry));
}

/* Whether an entry frame lies above `sp`. */
static bool has_called_java(const hs_walk *walk, hs_address sp)
{
    hs_reader *reader = walk->reader;
    const hs_java_thread *thread = walk->thread;
    for (hs_address at = sp; hs_is_on_stack(thread, at) && at - sp < SEARCH_LIMIT; at += 8) {
        if (hs_memory_return_address(&reader->vm->memory, at) != reader->call_stub_return)
            continue;
        /* It could be a leftover, unless the frame there has a call wrapper further up. */
        hs_address fp = hs_word(reader->vm, hs_words_from(at, -walk->cpu->return_address_offset));
        hs_address wrapper = hs_call_wrapper(walk, fp);
        if (wrapper > at && hs_is_on_stack(thread, wrapper) &&
            hs_word(reader->vm, wrapper) == thread->address)
            return true;
    }
    return false;
}

static hs_stack_end walk_innermost(hs_walk *walk, const hs_java_thread *thread)
{
    hs_reader *reader = walk->reader;
    const hs_layout *layout = reader->layout;
    hs_restart_walk(walk, thread, hs_get(reader->vm, thread->address, layout->thread_cont_entry),
                    thread->virtual_entry);
    uint64_t faults = reader->vm->memory.faults;
    hs_position anchor = hs_anchor_position(reader, thread->address + layout->thread_anchor.at);
    if (reader->vm->memory.faults != faults)
        return HS_END_UNREADABLE;
    const hs_registers *registers = hs_java_registers(thread);
    if (thread->state != layout->state_in_java && anchor.sp)
        return hs_walk_from(walk, anchor);
    /* The VM is without its anchor for a moment when a call into Java returns. */
    if (thread->state != layout->state_in_java) {
        if (thread->state != layout->state_in_vm || !registers ||
            !has_called_java(walk, hs_stack_pointer(walk->cpu->arch, registers)))
            return HS_END_ROOT;
        return hs_walk_running(walk, registers);
    }
    if (!registers)
        return HS_END_NO_REGISTERS;
    if (hs_get(reader->vm, thread->address, layout->thread_vframe_array_head))
        return HS_END_DEOPTIMIZING;
    /* An anchor is set a little before the thread leaves Java, and cleared a little after. */
    if (anchor.sp && hs_stack_pointer(walk->cpu->arch, registers) < anchor.sp) {
        hs_walk before = *walk;
        hs_stack_end end = hs_walk_from(walk, anchor);
        if (!hs_end_is_failure(end))
            return end;
        hs_restart_walk(walk, thread, before.entry, before.last_entry);
    }
    return hs_walk_running(walk, registers);
}

/* In JDK 19 it is a stub, and later a native method. */
static bool is_yield(const hs_site *site)
{
    return site->scopes.count ? site->scopes.items->method->is_yield
                              : strstr(site->blob->name, "doYield") != NULL;
}

hs_stack_end hs_walk_thread(hs_walk *walk, const hs_java_thread *thread)
{
    hs_stack_end end = walk_innermost(walk, thread);
    const hs_site *top = walk->frames.count ? walk->frames.items->site : NULL;
    /* While frames are copied to the heap, they are in both places. */
    if (top && is_yield(top) && hs_is_in_motion(walk->reader, thread)) {
        walk->frames.count = walk->depth = 0;
        return HS_END_IN_TRANSITION;
    }
    return end;
}
