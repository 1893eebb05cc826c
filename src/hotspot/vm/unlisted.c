#include "hotspot/vm/unlisted.h"

/* These two were read from the machine code of two or more updates of each release. */
enum {
    CONT_ENTRY_AFTER_METHOD_HANDLE_RETURN = 32, /* javaThread.hpp */
    FRAME_DATA_OFFSET_IN_UPCALL_STUB = 16,      /* codeBlob.hpp; from the end of its RuntimeBlob */
};

/* A field that is not listed, placed by one that is. */
static hs_field beside(hs_field neighbour, int64_t distance, uint8_t size)
{
    return (hs_field){
        .exists = neighbour.exists, .size = size, .at = neighbour.at + (uint64_t)distance};
}

static hs_field at_offset(uint64_t offset, uint8_t size)
{
    return (hs_field){.exists = true, .size = size, .at = offset};
}

static void complete_classes(int release, hs_layout *layout)
{
    /* symbol.hpp, JDK 12 to 14: the length is the upper half of a word that it shares. */
    if (!layout->symbol_own_length.exists)
        layout->symbol_length = beside(layout->symbol_length, 2, 2);
    /* instanceKlass.hpp, JDK 8: two bytes of flags precede the minor version. */
    if (!layout->klass_misc_flags.exists && release == 8)
        layout->klass_misc_flags = beside(layout->klass_minor_version, -2, 2);
    if (!layout->klass_misc_is_anonymous && release == 8)
        layout->klass_misc_is_anonymous = 1 << 3;
    /* constMethodFlags.hpp: is_hidden, which JDK 21 moved there from the Method. */
    if (!layout->method_hidden)
        layout->method_hidden = 1 << 12;
}

static void complete_threads(hs_layout *layout)
{
    /* osThread.hpp: JDK 8 and 9 do not list the state, which precedes _interrupted. */
    if (!layout->os_thread_state.exists)
        layout->os_thread_state = beside(layout->os_thread_interrupted, -4, 4);
    /* JavaThread::_cont_entry is listed only from an update of JDK 25 on. */
    if (!layout->thread_cont_entry.exists && layout->thread_vthread.exists)
        layout->thread_cont_entry = beside(layout->thread_is_method_handle_return,
                                           CONT_ENTRY_AFTER_METHOD_HANDLE_RETURN, 8);
    /* Up to JDK 23, UpcallStub::_frame_data_offset is the third word of the stub's own. */
    if (!layout->upcall_frame_data.exists)
        layout->upcall_frame_data =
            at_offset(layout->runtime_blob_size + FRAME_DATA_OFFSET_IN_UPCALL_STUB, 4);
    layout->upcall_frame_data.size = 4; /* a ByteSize, which has no size in the type table */
}

static void complete_heap(hs_layout *layout)
{
    /* markOop.hpp: the hash lies above the lowest byte, in the releases for which it is read. */
    if (!layout->mark_hash_shift)
        layout->mark_hash_shift = 8;
    /* heapRegionType.hpp: a region's type is a tag of four bytes, with one bit for "young". */
    layout->g1.region_type = beside(layout->g1.region_type, 0, 4);
    if (!layout->g1.young_mask)
        layout->g1.young_mask = 2;
    /* genCollectedHeap.hpp, JDK 8: the old generation is the array's second. */
    if (layout->generations.gens.exists)
        layout->generations.old_gen = beside(layout->generations.gens, 8, 8);
}

/* JDK 13 to 16 have the forwarding tables of 17, but list little of them. */
static void complete_z_forwarding(hs_z_layout *z)
{
    if (z->forwarding.virtual_start.exists || !z->forwarding.size || !z->forwarding.entries.exists)
        return;
    /* zForwarding.hpp: a range of two words, then the shift. */
    z->forwarding.virtual_start = at_offset(0, 8);
    z->forwarding.alignment_shift = at_offset(16, 8);
    z->forwarding.missing = NULL;
    /* zHeap.hpp: the table follows the page table, and is of its shape. */
    z->forwarding_table.in_heap = beside(z->pages.page_table, (int64_t)z->pages.page_table_size, 8);
    z->forwarding_table.map = z->pages.map;
    z->forwarding_table.missing = z->pages.missing;
}

/* continuationEntry.hpp: _parent, _cont, _chunk and _flags, and 48 bytes with the rest. JDK 20 put
 * an empty member first, which takes a word; and on the stack the size is rounded up to 16 bytes.
 */
static hs_continuation_entry find_continuation_entry(int release, const hs_layout *layout)
{
    uint64_t parent = release >= 20 ? 8 : 0;
    if (layout->continuation_entry_parent.exists)
        parent = layout->continuation_entry_parent.at;
    uint64_t size = layout->continuation_entry_size ? layout->continuation_entry_size : 48 + parent;
    return (hs_continuation_entry){.parent = parent,
                                   .continuation = parent + 8,
                                   .flags = parent + 24,
                                   .size = (size + 15) & ~UINT64_C(15)};
}

void hs_unlisted_fill(int release, hs_layout *layout, hs_unlisted *unlisted)
{
    *unlisted = (hs_unlisted){
        /* unsigned5.hpp. The format of a stream is code, not layout, so only the release tells. */
        .unsigned5_excluded = release >= 20,
        /* objectMonitor.hpp: a WeakHandle. */
        .monitors_have_handle = release >= 16,
        /* bytecodes.hpp: value classes bring two more. Each method's code must decode whole. */
        .fast_aload_0 = release >= 28 ? 222 : 220,
        /* deoptimization.cpp, reassign_fields_by_klass */
        .replaces_fields_as_declared = release >= 25,
        .entry = find_continuation_entry(release, layout),
        /* g1CollectedHeap.hpp */
        .region_manager_is_pointer = release >= 12 && release <= 15,
        /* threadLocalAllocBuffer.hpp: from 11 on, heap sampling lowers _end; the true end follows.
         */
        .tlab_allocation_end = beside(layout->tlab.end, release >= 11 ? 8 : 0, 8),
        /* collectedHeap.hpp: _total_full_collections follows _total_collections. */
        .full_collections = beside(layout->heap_total_collections, 4, 4),
        /* Wording is not layout either. */
        .marks_relock_on_monitor = release >= 9 && release <= 11,
        .marks_relock_on_wait = release >= 12,
        .reports_missing_wait_object = release >= 9,
        .hides_redefined_source = release >= 11,
        .reports_compile_task = release >= 9,
        .prints_mounted_frames = release >= 23,
        .reports_unknown_owner = release < 24,
        .cuts_unmounted_stacks = release >= 25,
    };
    complete_classes(release, layout);
    complete_threads(layout);
    complete_heap(layout);
    if (release <= 16)
        complete_z_forwarding(&layout->z);
}
