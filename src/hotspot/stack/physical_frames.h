/* The frames of a Java stack as they lie in memory. One of them may stand for several vframes,
 * where methods are inlined; or for none, if it is a stub's. HotSpot calls a caller the sender. */
#ifndef HS_HOTSPOT_STACK_PHYSICAL_FRAMES_H
#define HS_HOTSPOT_STACK_PHYSICAL_FRAMES_H

#include "hotspot/code/scopes.h"
#include "hotspot/cpu/cpu_list.h"
#include "hotspot/vm/java_thread.h"

/* Stubs do not count towards the depth, so they need a bound of their own. */
#define HS_PHYSICAL_FRAME_LIMIT ((size_t)4 << 20)

typedef struct {
    const hs_site *site; /* NULL where native code calls Java */
    hs_position at;
    bool is_approximate;   /* it is running, somewhere between safepoints */
    hs_address chunk_end;  /* of the heap object that holds it, or 0 on a thread's stack */
    bool has_narrow_slots; /* the collector has compressed that object's references */
} hs_physical_frame;

/* Zero-initialise, set `reader`, and call hs_restart_walk for each stack. */
struct hs_walk {
    hs_reader *reader;
    const hs_hotspot_cpu *cpu;
    const hs_interpreter_layout *interpreter;
    const hs_java_thread *thread;
    HS_LIST(hs_physical_frame) frames;
    bool is_virtual; /* it leaves out hidden frames, as Thread.dump_to_file does */
    hs_address park_blocker;
    hs_frames described;       /* room for hs_describe_frames */
    hs_map stacks;             /* so that virtual threads with equal frames share them */
    size_t depth, depth_limit; /* as jstack counts it: inlined frames too */
    hs_address entry;          /* the next ContinuationEntry down the stack */
    hs_address last_entry;     /* the one at which to stop, or 0 */
};

/* Empties the walk, but keeps its room. */
void hs_restart_walk(hs_walk *walk, const hs_java_thread *thread, hs_address entry,
                     hs_address last_entry);
/* Finds the site of an interpreted or compiled frame, or of a stub. NULL if it is not valid. */
const hs_site *hs_site_of(const hs_walk *walk, hs_position position);

/* False once the stack is as deep as jstack prints it. */
static inline bool hs_add_frame(hs_walk *walk, hs_physical_frame frame)
{
    if (walk->depth >= walk->depth_limit || walk->frames.count == HS_PHYSICAL_FRAME_LIMIT)
        return false;
    walk->depth += !frame.site && walk->depth > 0 && !walk->is_virtual;
    for (size_t i = 0; frame.site && i < frame.site->scopes.count; i++)
        walk->depth += !(walk->is_virtual && frame.site->scopes.items[i].method->is_hidden);
    return HS_PUSH(&walk->reader->scratch, walk->frames, frame);
}

static inline const hs_hotspot_cpu *hs_reader_cpu(const hs_reader *reader)
{
    return hs_hotspot_cpu_of(reader->vm->memory.target->arch);
}

/* Whether the size of a compiled frame or a stub's is sure to lead to its sender. */
static inline bool hs_has_complete_frame(const hs_site *site)
{
    return site->blob->frame_size > 0 && (!site->blob->method || site->is_exact);
}

/* The link of the frame whose sender has this sp. */
static inline hs_address hs_link_below(const hs_hotspot_cpu *cpu, hs_address sender_sp)
{
    return hs_words_from(sender_sp, -cpu->sender_sp_offset);
}

static inline hs_address hs_return_address(hs_vm *vm, const hs_hotspot_cpu *cpu, hs_address link)
{
    return hs_memory_return_address(&vm->memory, hs_words_from(link, cpu->return_address_offset));
}

/* The sender of the frame that has its link at this address. */
static inline hs_position hs_sender_at(hs_vm *vm, const hs_hotspot_cpu *cpu, hs_address link)
{
    return (hs_position){hs_return_address(vm, cpu, link),
                         hs_words_from(link, cpu->sender_sp_offset), hs_word(vm, link)};
}

/* The JavaCallWrapper of the entry frame at `fp`. */
static inline hs_address hs_call_wrapper(const hs_walk *walk, hs_address fp)
{
    int listed = (int)walk->reader->layout->call_wrapper_slot;
    return hs_word(walk->reader->vm,
                   hs_words_from(fp, listed ? listed : walk->cpu->call_wrapper_offset));
}

/* `slot` is one of hs_interpreter_layout's. */
static inline uint64_t hs_interpreter_slot(hs_vm *vm, hs_address fp, int slot)
{
    return hs_word(vm, hs_words_from(fp, slot));
}

/* The same for a slot that points into the stack. In a stack chunk, and since JDK 21 on a stack
 * too, some are "relativized": they hold a count of words from `fp`, which is too small for an
 * address.
 */
static inline hs_address hs_interpreter_stack_slot(hs_vm *vm, hs_address fp, int slot)
{
    const uint64_t reach = 1 << 20;
    uint64_t value = hs_interpreter_slot(vm, fp, slot);
    return value && value + reach < 2 * reach ? fp + 8 * value : value;
}

#endif
