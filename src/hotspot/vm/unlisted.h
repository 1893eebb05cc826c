/* What the VM's tables do not say. These were taken from the source and the machine code of each
 * release. None is trusted as it stands: it is checked where it is used, or looked for in the
 * target, and a failed check loses only what depends on it. */
#ifndef HS_HOTSPOT_VM_UNLISTED_H
#define HS_HOTSPOT_VM_UNLISTED_H

#include "hotspot/vm/layout.h"

/* Offsets in a ContinuationEntry, which lies at the stack pointer of an enterSpecial frame. */
typedef struct {
    uint64_t parent, continuation, flags, size;
} hs_continuation_entry;

typedef struct {
    /* Encodings. */
    uint8_t number_bias;       /* of each byte of an UNSIGNED5 number */
    bool monitors_have_handle; /* ObjectMonitor::_object points to a slot, not to the object */
    uint64_t anonymous_class;  /* in klass_misc_flags */
    uint32_t field_flags_with_number;
    bool region_manager_is_pointer; /* G1CollectedHeap::_hrm */
    hs_continuation_entry entry;
    /* An interpreter frame, in bytes below its frame pointer. */
    uint64_t locals_slot, bcp_slot, monitors_slot;
    /* Fields. */
    hs_field tlab_limit;
    hs_field full_collections; /* of the heap */
    hs_field region_type;      /* of G1; JDK 8 lists none */
    /* These are looked for in the target when they are first needed. */
    hs_field poll_word; /* of a JavaThread */
    bool lacks_poll_word;
    hs_field z_watermarks;  /* of a JavaThread */
    uint64_t hidden_method; /* the bit for @Hidden; 0 until it has passed its check */
    /* The words of jstack. */
    bool marks_relock_on_monitor, marks_relock_on_wait, reports_missing_wait_object;
    bool hides_redefined_source; /* of a method whose class has been redefined since */
    bool reports_compile_task, prints_mounted_frames, reports_unknown_owner, cuts_unmounted_stacks;
} hs_unlisted;

/* The ObjectWaiter of a virtual thread that has left its carrier for a monitor. */
enum { HS_WAITER_MONITOR = 32 };

/* In the frame of a foreign-function upcall, the thread follows the saved anchor. */
enum { HS_UPCALL_THREAD = 24 };

/* ZStackWatermark, of generational ZGC. */
enum {
    HS_WATERMARK_STATE = 8, /* the colour of the current phase, above a bit for "done" */
    HS_WATERMARK_THREAD = 32,
    HS_WATERMARK_ITERATOR = 40,
    HS_WATERMARK_ITERATOR_REACHED = 8,
    HS_WATERMARK_COLOURS = 176, /* pairs of a colour and the stack address that it reaches to */
    HS_WATERMARK_COLOUR_COUNT = 3,
    HS_WATERMARK_NEWEST = 224,
};

/* Also completes `layout` where only newer VMs list a field. */
void hs_unlisted_fill(const hs_tables *tables, int release, hs_layout *layout,
                      hs_unlisted *unlisted);

#endif
