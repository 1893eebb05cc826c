#include "hotspot/vm/unlisted.h"

/* A field that is not listed, placed by one that is. The distances were read from the machine
 * code of two or more updates of each release. */
static hs_field beside(const hs_tables *tables, const char *neighbour, int64_t distance,
                       uint8_t size)
{
    hs_field field = hs_tables_field(tables, neighbour);
    return (hs_field){.exists = field.exists, .size = size, .at = field.at + (uint64_t)distance};
}

static hs_field at_offset(uint64_t offset, uint8_t size)
{
    return (hs_field){.exists = true, .size = size, .at = offset};
}

static void complete_layout(const hs_tables *tables, int release, hs_layout *layout)
{
    /* symbol.hpp, JDK 12 to 14: the length is the upper half of a word that it shares. */
    if (!hs_tables_field(tables, "Symbol::_length").exists)
        layout->symbol_length = beside(tables, "Symbol::_length_and_refcount", 2, 2);
    if (!layout->os_thread_state.exists)
        layout->os_thread_state = beside(tables, "OSThread::_interrupted", -4, 4);
    if (!layout->klass_misc_flags.exists && release == 8)
        layout->klass_misc_flags = beside(tables, "InstanceKlass::_minor_version", -2, 2);
    if (!layout->thread_continuation.exists && layout->thread_virtual_object.exists)
        layout->thread_continuation = beside(tables, "JavaThread::_is_method_handle_return", 32, 8);
    if (!layout->upcall_frame_data.exists)
        layout->upcall_frame_data = at_offset(hs_tables_size(tables, "RuntimeBlob") + 16, 4);
    layout->upcall_frame_data.size = 4; /* a ByteSize, which has no size in the type table */
}

/* fieldInfo.inline.hpp: each of these flags adds a number to a field's entry in the stream. */
static uint32_t find_field_flags_with_number(const hs_tables *tables)
{
    static const char *const names[] = {
        "FieldInfo::FieldFlags::_ff_initialized", "FieldInfo::FieldFlags::_ff_generic",
        "FieldInfo::FieldFlags::_ff_contended", "FieldInfo::FieldFlags::_ff_flat",
        "FieldInfo::FieldFlags::_ff_null_marker"};
    uint32_t mask = 0;
    for (size_t i = 0; i < HS_COUNT(names); i++) {
        int64_t bit = hs_tables_constant(tables, names[i], -1);
        mask |= bit >= 0 && bit < 32 ? UINT32_C(1) << bit : 0;
    }
    return mask;
}

/* continuationEntry.hpp. JDK 20 put an empty member first, which takes a word; and on the stack the
 * size is rounded up to 16 bytes. */
static hs_continuation_entry find_continuation_entry(const hs_tables *tables, int release)
{
    hs_field listed = hs_tables_field(tables, "ContinuationEntry::_parent");
    uint64_t parent = release >= 20 ? 8 : 0, size = hs_tables_size(tables, "ContinuationEntry");
    parent = listed.exists ? listed.at : parent;
    size = size ? size : 48 + parent;
    return (hs_continuation_entry){.parent = parent,
                                   .continuation = parent + 8,
                                   .flags = parent + 24,
                                   .size = (size + 15) & ~UINT64_C(15)};
}

void hs_unlisted_fill(const hs_tables *tables, int release, hs_layout *layout,
                      hs_unlisted *unlisted)
{
    /* JDK 9 put the class mirror into interpreter frames. */
    uint64_t mirror = release >= 9 ? 8 : 0;
    *unlisted = (hs_unlisted){
        /* The format of a stream is code, not layout, so only the release tells. */
        .number_bias = release >= 20,
        .monitors_have_handle = release >= 16,
        .anonymous_class = (uint64_t)hs_tables_constant(
            tables, "InstanceKlass::_misc_is_anonymous|InstanceKlass::_misc_is_unsafe_anonymous",
            release == 8 ? 8 : 0),
        .field_flags_with_number = find_field_flags_with_number(tables),
        .entry = find_continuation_entry(tables, release),
        .region_manager_is_pointer = release >= 12 && release <= 15,
        .locals_slot = 48 + mirror,
        .bcp_slot = 56 + mirror,
        .monitors_slot = 64 + mirror,
        /* From 11 on, heap sampling lowers _end; the true end follows it. */
        .tlab_limit = beside(tables, "ThreadLocalAllocBuffer::_end", release >= 11 ? 8 : 0, 8),
        .full_collections = beside(tables, "CollectedHeap::_total_collections", 4, 4),
        .region_type = beside(tables, "G1HeapRegion::_type|HeapRegion::_type", 0, 4),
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
    complete_layout(tables, release, layout);
}
