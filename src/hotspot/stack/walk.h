/* The physical frames of a Java stack. */
#ifndef HS_HOTSPOT_STACK_WALK_H
#define HS_HOTSPOT_STACK_WALK_H

#include "hotspot/code/scopes.h"
#include "hotspot/vm/java_thread.h"

typedef struct {
    const hs_site *site; /* NULL where native code calls Java */
    hs_position at;
    bool is_approximate;   /* it is running, somewhere between safepoints */
    hs_address chunk_end;  /* of the heap object that holds it, or 0 on a thread's stack */
    bool has_narrow_slots; /* the collector has compressed that object's references */
} hs_physical_frame;

typedef struct {
    hs_reader *reader;
    const hs_java_thread *thread;
    HS_LIST(hs_physical_frame) frames;
    bool is_virtual; /* it leaves out hidden frames, as Thread.dump_to_file does */
    hs_address park_blocker;
    hs_frames described;       /* room for hs_describe_frames */
    hs_map stacks;             /* so that virtual threads with equal frames share them */
    size_t depth, depth_limit; /* as jstack counts it: inlined frames too */
    hs_address entry;          /* the next ContinuationEntry down the stack */
    hs_address last_entry;     /* the one at which to stop, or 0 */
} hs_walk;

/* Empties the walk, but keeps its room. */
void hs_restart_walk(hs_walk *walk, const hs_java_thread *thread, hs_address entry,
                     hs_address last_entry);
/* Appends the frames from `position`, which is at a call or a safepoint, to the root. */
hs_stack_end hs_walk_from(hs_walk *walk, hs_position position);
/* Appends the frames of a thread that was stopped at any instruction; or none, if it fails. */
hs_stack_end hs_walk_running(hs_walk *walk, const hs_registers *registers);
/* Appends the frames that a continuation keeps in the heap. */
hs_stack_end hs_walk_continuation(hs_walk *walk, hs_address continuation);

/* The position that a JavaFrameAnchor records; its sp is 0 if there is none. */
hs_position hs_anchor_position(hs_reader *reader, hs_address anchor);
/* The frame below a continuation's entry. */
hs_position hs_position_below_entry(hs_reader *reader, hs_address entry);
/* The native frame that called the stub whose frame is at `entry`. */
hs_position hs_native_caller(hs_reader *reader, hs_position entry);
/* Finds the site of an interpreted or compiled frame, or of a stub. NULL if it is not valid. */
const hs_site *hs_site_of(hs_reader *reader, hs_position position);
/* False once the stack is as deep as jstack prints it. */
bool hs_add_frame(hs_walk *walk, hs_physical_frame frame);

/* An interpreter frame, in bytes below its frame pointer; the rest are in hs_unlisted. */
enum { HS_SENDER_SP_SLOT = 8, HS_LAST_SP_SLOT = 16, HS_METHOD_SLOT = 24 };

/* A slot that points into the stack. Since JDK 21 some hold a count of words from `fp` instead. */
static inline hs_address hs_frame_pointer_slot(hs_vm *vm, hs_address fp, uint64_t slot)
{
    uint64_t value = hs_word(vm, fp - slot);
    return value && value + (1 << 20) < (2 << 20) ? fp + 8 * value : value;
}

#endif
