/* What the VM's tables do not say. These were taken from the source and the machine code of each
 * release. A place is not trusted as it stands: it is checked where it is used, or looked for in
 * the target, and a failed check loses only what depends on it. A few constants stand in unchecked
 * where only older releases lack them, since those no longer change.
 *
 * Here are the places of fields, and what differs by release. The bits within a word are described
 * where they are decoded. */
#ifndef HS_HOTSPOT_VM_UNLISTED_H
#define HS_HOTSPOT_VM_UNLISTED_H

#include "hotspot/vm/layout.h"

/* Offsets in a ContinuationEntry, which lies at the stack pointer of an enterSpecial frame. */
typedef struct {
    uint64_t parent, continuation, flags, size;
} hs_continuation_entry;

typedef struct {
    /* Encodings. */
    uint8_t unsigned5_excluded;     /* how many of the lowest byte values UNSIGNED5 never uses */
    bool monitors_have_handle;      /* ObjectMonitor::_object points to a slot, not to the object */
    bool region_manager_is_pointer; /* G1CollectedHeap::_hrm */
    uint8_t fast_aload_0;           /* its opcode, the first after the fast ones for fields */
    bool
        replaces_fields_as_declared; /* else a scalar replaced object has them in order of offset */
    hs_continuation_entry entry;
    /* Fields. */
    hs_field tlab_allocation_end;
    hs_field full_collections; /* of the heap */
    /* These are looked for in the target when they are first needed. */
    hs_field poll_word; /* of a JavaThread */
    bool lacks_poll_word;
    hs_field stack_watermarks; /* of a JavaThread */
    uint64_t hidden_method;    /* the bit for @Hidden; 0 until it has passed its check */
    /* The words of jstack. */
    bool marks_relock_on_monitor, marks_relock_on_wait, reports_missing_wait_object;
    bool hides_redefined_source; /* of a method whose class has been redefined since */
    bool reports_compile_task, prints_mounted_frames, reports_unknown_owner, cuts_unmounted_stacks;
} hs_unlisted;

/* objectMonitor.hpp: ObjectWaiter::_monitor follows _next, _prev, _thread and _vthread. A virtual
 * thread has such a waiter when it has left its carrier for a monitor. */
enum { HS_WAITER_MONITOR = 32 };

/* codeBlob.hpp: in UpcallStub::FrameData, the thread follows a JavaFrameAnchor of three words. */
enum { HS_UPCALL_THREAD = 24 };

/* zPage.hpp, JDK 11 and 12: the four bytes of ZPage::_seqnum follow three single ones. The others
 * count from _virtual, which is a start and an end; _top follows it. */
enum { HS_Z_PAGED_SEQNUM = 4, HS_Z_PAGED_END = 8, HS_Z_PAGED_TOP = 16 };

/* zGeneration.hpp: the first members of a ZGeneration. Its forwarding table is a ZGranuleMap
 * (zGranuleMap.hpp), which is a number of slots and their address. */
enum {
    HS_Z_GENERATION_ID = 0,
    HS_Z_GENERATION_PAGE_ALLOCATOR = 8,
    HS_Z_GENERATION_PAGE_TABLE = 16,
    HS_Z_GENERATION_FORWARDING_SIZE = 24,
    HS_Z_GENERATION_FORWARDING_MAP = 32,
};

/* stackWatermark.hpp: the members of a StackWatermark that precede its mutex. */
enum {
    HS_WATERMARK_STATE = 8,
    HS_WATERMARK_THREAD = 32,
    HS_WATERMARK_ITERATOR = 40,
    /* stackWatermark.cpp: StackWatermarkFramesIterator::_caller, the last frame that it has done */
    HS_WATERMARK_ITERATOR_CALLER = 8,
};

/* Also completes `layout` where only newer VMs list a row. */
void hs_unlisted_fill(int release, hs_layout *layout, hs_unlisted *unlisted);

#endif
