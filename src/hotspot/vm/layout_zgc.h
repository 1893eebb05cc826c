/* The rows for ZGC. layout.h explains them.
 *
 * JDK 21 to 23 have two ZGCs, and in the names of the older one each Z is an X. The rows are
 * written with Z, and are looked up both ways. */
#ifndef HS_HOTSPOT_VM_LAYOUT_ZGC_H
#define HS_HOTSPOT_VM_LAYOUT_ZGC_H

/* Without generations. Each mask is listed as a pointer to its variable. */
#define HS_Z_COLOURS_ROWS(ROW)                                                                     \
    ROW(FIELD, globals, "ZGlobalsForVMStructs::_instance_p")                                       \
    ROW(FIELD, good_mask, "ZGlobalsForVMStructs::_ZAddressGoodMask")                               \
    ROW(FIELD, weak_bad_mask, "ZGlobalsForVMStructs::_ZAddressWeakBadMask")                        \
    ROW(OPTIONAL_FIELD, offset_mask, "ZGlobalsForVMStructs::_ZAddressOffsetMask")

#define HS_Z_GENERATIONAL_COLOURS_ROWS(ROW)                                                        \
    ROW(FIELD, globals, "ZGlobalsForVMStructs::_instance_p")                                       \
    ROW(FIELD, load_good_mask, "ZGlobalsForVMStructs::_ZPointerLoadGoodMask")                      \
    ROW(FIELD, load_bad_mask, "ZGlobalsForVMStructs::_ZPointerLoadBadMask")                        \
    ROW(FIELD, offset_mask, "ZGlobalsForVMStructs::_ZAddressOffsetMask")

/* JDK 11 and 12, where a page holds its own forwarding table. */
#define HS_Z_PAGED_ROWS(ROW)                                                                       \
    ROW(FIELD, heap, "ZCollectedHeap::_heap")                                                      \
    ROW(FIELD, page_table, "ZHeap::_pagetable")                                                    \
    ROW(FIELD, page_type, "ZPage::_type")                                                          \
    ROW(FIELD, page_virtual, "ZPage::_virtual")                                                    \
    ROW(FIELD, page_forwarding, "ZPage::_forwarding")                                              \
    ROW(FIELD, entries, "ZForwardingTable::_table")                                                \
    ROW(FIELD, entry_count, "ZForwardingTable::_size")                                             \
    ROW(FIELD, small_alignment_shift, "ZGlobalsForVMStructs::_ZObjectAlignmentSmallShift")         \
    ROW(CONSTANT, offset_mask, "ZAddressOffsetMask")                                               \
    ROW(CONSTANT, medium_alignment_shift, "ZObjectAlignmentMediumShift")                           \
    ROW(CONSTANT, large_alignment_shift, "ZObjectAlignmentLargeShift")                             \
    ROW(CONSTANT, small_type, "ZPageTypeSmall")                                                    \
    ROW(CONSTANT, medium_type, "ZPageTypeMedium")

/* From JDK 13 on. */
#define HS_Z_PAGES_ROWS(ROW)                                                                       \
    ROW(FIELD, heap, "ZCollectedHeap::_heap")                                                      \
    ROW(FIELD, page_table, "ZHeap::_page_table")                                                   \
    ROW(FIELD, map, "ZGranuleMapForPageTable::_map")                                               \
    ROW(SIZE, page_table_size, "ZPageTable")                                                       \
    ROW(FIELD, top, "ZPage::_top")                                                                 \
    ROW(FIELD, seqnum, "ZPage::_seqnum")

/* From JDK 13 on; but up to 16, unlisted.c has to supply the last two. */
#define HS_Z_FORWARDING_ROWS(ROW)                                                                  \
    ROW(SIZE, size, "ZForwarding")                                                                 \
    ROW(FIELD, entries, "ZForwarding::_entries")                                                   \
    ROW(FIELD, virtual_start, "ZForwarding::_virtual")                                             \
    ROW(FIELD, alignment_shift, "ZForwarding::_object_alignment_shift")

/* Without generations. Up to JDK 16, unlisted.c has to supply the last two. */
#define HS_Z_FORWARDING_TABLE_ROWS(ROW)                                                            \
    ROW(FIELD, heap, "ZCollectedHeap::_heap")                                                      \
    ROW(FIELD, in_heap, "ZHeap::_forwarding_table")                                                \
    ROW(FIELD, map, "ZGranuleMapForForwarding::_map")

/* What the generations are recognized by. */
#define HS_Z_GENERATIONS_ROWS(ROW)                                                                 \
    ROW(FIELD, heap, "ZCollectedHeap::_heap")                                                      \
    ROW(LARGE_SIZE, heap_size, "ZHeap")                                                            \
    ROW(FIELD, page_allocator, "ZHeap::_page_allocator")                                           \
    ROW(FIELD, page_table, "ZHeap::_page_table")

/* From JDK 25 on, each NUMA node has a partition with the two counts. JDK 11 and 12 keep the
 * capacity in `physical`. */
#define HS_Z_USAGE_ROWS(ROW)                                                                       \
    ROW(FIELD, heap, "ZCollectedHeap::_heap")                                                      \
    ROW(FIELD, page_allocator, "ZHeap::_page_allocator")                                           \
    ROW(FIELD, used, "ZPageAllocator::_used|ZPartition::_used")                                    \
    ROW(FIELD, capacity,                                                                           \
        "ZPageAllocator::_capacity|ZPartition::_capacity|ZPhysicalMemoryManager::_capacity")       \
    ROW(OPTIONAL_FIELD, physical, "ZPageAllocator::_physical")                                     \
    ROW(OPTIONAL_FIELD, partitions, "ZPageAllocator::_partitions")                                 \
    ROW(OPTIONAL_FIELD, partition_count, "ZNUMA::_count")

#endif
