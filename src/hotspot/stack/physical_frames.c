#include "hotspot/stack/physical_frames.h"

const hs_site *hs_site_of(const hs_walk *walk, hs_position at)
{
    hs_reader *reader = walk->reader;
    hs_vm *vm = reader->vm;
    if (hs_is_in_interpreter(reader, at.pc))
        return hs_interpreted_site(reader,
                                   hs_interpreter_slot(vm, at.fp, walk->interpreter->method),
                                   hs_interpreter_slot(vm, at.fp, walk->interpreter->bcp));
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
    walk->cpu = hs_reader_cpu(walk->reader);
    walk->interpreter = hs_interpreter_of(walk->cpu, walk->reader->vm->release);
    walk->thread = thread;
    walk->entry = entry;
    walk->last_entry = last_entry;
    walk->frames.count = walk->depth = 0;
    walk->depth_limit = is_cut ? walk->reader->depth_limit : HS_PHYSICAL_FRAME_LIMIT;
}
