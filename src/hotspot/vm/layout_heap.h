/* The rows for objects, and for the heap of each collector but ZGC. layout.h explains them. */
#ifndef HS_HOTSPOT_VM_LAYOUT_HEAP_H
#define HS_HOTSPOT_VM_LAYOUT_HEAP_H

#define HS_HEAP_ROWS(ROW)                                                                          \
    ROW(FIELD, heap, "Universe::_collectedHeap")                                                   \
    ROW(FIELD, heap_is_gc_active, "CollectedHeap::_is_stw_gc_active|CollectedHeap::_is_gc_active") \
    ROW(FIELD, heap_total_collections, "CollectedHeap::_total_collections")                        \
    ROW(FIELD, oop_base,                                                                           \
        "CompressedOops::_base|CompressedOops::_narrow_oop._base|"                                 \
        "Universe::_narrow_oop._base")                                                             \
    ROW(FIELD, oop_shift,                                                                          \
        "CompressedOops::_shift|CompressedOops::_narrow_oop._shift|"                               \
        "Universe::_narrow_oop._shift")                                                            \
    ROW(FIELD, klass_base,                                                                         \
        "CompressedKlassPointers::_base|CompressedKlassPointers::_narrow_klass._base|"             \
        "Universe::_narrow_klass._base")                                                           \
    ROW(FIELD, klass_shift,                                                                        \
        "CompressedKlassPointers::_shift|CompressedKlassPointers::_narrow_klass._shift|"           \
        "Universe::_narrow_klass._shift")                                                          \
    ROW(OPTIONAL_CONSTANT, mark_hash_shift, "markWord::hash_shift|markOopDesc::hash_shift", 0)     \
    ROW(FIELD, mirror_klass_offset, "java_lang_Class::_klass_offset")                              \
    ROW(FIELD, mirror_oop_size_offset, "java_lang_Class::_oop_size_offset")

#define HS_COMPACT_HEADERS_ROWS(ROW) ROW(CONSTANT, klass_shift, "markWord::klass_shift")

#define HS_PRIMITIVE_MIRROR_ROWS(ROW)                                                              \
    ROW(FIELD, array_klass_offset, "java_lang_Class::_array_klass_offset")

#define HS_TLAB_ROWS(ROW)                                                                          \
    ROW(FIELD, in_thread, "Thread::_tlab")                                                         \
    ROW(FIELD, start, "ThreadLocalAllocBuffer::_start")                                            \
    ROW(FIELD, top, "ThreadLocalAllocBuffer::_top")                                                \
    ROW(FIELD, end, "ThreadLocalAllocBuffer::_end")                                                \
    ROW(OPTIONAL_FIELD, prefetch_reserve,                                                          \
        "ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch|"                                \
        "Abstract_VM_Version::_reserve_for_allocation_prefetch")                                   \
    ROW(OPTIONAL_FIELD, alignment_reserve, "CollectedHeap::_lab_alignment_reserve")

/* JDK 8 and 9 list neither a region's type nor the mask. */
#define HS_G1_ROWS(ROW)                                                                            \
    ROW(OPTIONAL_SIZE, heap_size, "G1CollectedHeap")                                               \
    ROW(FIELD, region_manager, "G1CollectedHeap::_hrm")                                            \
    ROW(FIELD, region_table, "G1HeapRegionManager::_regions|HeapRegionManager::_regions")          \
    ROW(FIELD, table_base, "G1HeapRegionTable::_base")                                             \
    ROW(FIELD, table_length, "G1HeapRegionTable::_length")                                         \
    ROW(FIELD, region_bottom, "G1HeapRegion::_bottom|HeapRegion::_bottom|Space::_bottom")          \
    ROW(FIELD, region_top,                                                                         \
        "G1HeapRegion::_top|HeapRegion::_top|G1ContiguousSpace::_top|"                             \
        "G1OffsetTableContigSpace::_top")                                                          \
    ROW(OPTIONAL_FIELD, region_type, "G1HeapRegion::_type|HeapRegion::_type")                      \
    ROW(OPTIONAL_CONSTANT, young_mask, "G1HeapRegionType::YoungMask|HeapRegionType::YoungMask", 0)

#define HS_PARALLEL_ROWS(ROW)                                                                      \
    ROW(FIELD, young_gen, "ParallelScavengeHeap::_young_gen")                                      \
    ROW(FIELD, old_gen, "ParallelScavengeHeap::_old_gen")                                          \
    ROW(FIELD, eden_space, "PSYoungGen::_eden_space")                                              \
    ROW(FIELD, from_space, "PSYoungGen::_from_space")                                              \
    ROW(FIELD, to_space, "PSYoungGen::_to_space")                                                  \
    ROW(FIELD, object_space, "PSOldGen::_object_space")                                            \
    ROW(FIELD, space_bottom, "MutableSpace::_bottom|ImmutableSpace::_bottom")                      \
    ROW(FIELD, space_top, "MutableSpace::_top")

/* Of Serial, CMS and Epsilon. */
#define HS_CONTIGUOUS_SPACE_ROWS(ROW)                                                              \
    ROW(FIELD, bottom, "ContiguousSpace::_bottom|Space::_bottom")                                  \
    ROW(FIELD, top, "ContiguousSpace::_top")

/* Of Serial and CMS. JDK 8 has an array, `gens`, in place of two fields. */
#define HS_GENERATIONS_ROWS(ROW)                                                                   \
    ROW(FIELD, young_gen,                                                                          \
        "SerialHeap::_young_gen|GenCollectedHeap::_young_gen|GenCollectedHeap::_gens")             \
    ROW(FIELD, old_gen, "SerialHeap::_old_gen|GenCollectedHeap::_old_gen|GenCollectedHeap::_gens") \
    ROW(OPTIONAL_FIELD, gens, "GenCollectedHeap::_gens")                                           \
    ROW(FIELD, eden_space, "DefNewGeneration::_eden_space")                                        \
    ROW(FIELD, from_space, "DefNewGeneration::_from_space")

#define HS_SERIAL_ROWS(ROW)                                                                        \
    ROW(FIELD, tenured_space,                                                                      \
        "TenuredGeneration::_the_space|OneContigSpaceCardGeneration::_the_space")

#define HS_CMS_ROWS(ROW)                                                                           \
    ROW(FIELD, space, "ConcurrentMarkSweepGeneration::_cmsSpace")                                  \
    ROW(FIELD, space_end, "Space::_end")

#define HS_EPSILON_ROWS(ROW) ROW(FIELD, space, "EpsilonHeap::_space")

/* From JDK 14 on. */
#define HS_SHENANDOAH_ROWS(ROW)                                                                    \
    ROW(FIELD, regions, "ShenandoahHeap::_regions")                                                \
    ROW(FIELD, num_regions, "ShenandoahHeap::_num_regions")                                        \
    ROW(FIELD, region_size_shift, "ShenandoahHeapRegion::RegionSizeBytesShift")                    \
    ROW(FIELD, region_bottom, "ShenandoahHeapRegion::_bottom")                                     \
    ROW(FIELD, region_top, "ShenandoahHeapRegion::_top")

/* JNI's global references. From JDK 11 on they are in an OopStorage, not in these blocks. */
#define HS_GLOBAL_HANDLES_ROWS(ROW)                                                                \
    ROW(FIELD, first, "JNIHandles::_global_handles")                                               \
    ROW(FIELD, handles, "JNIHandleBlock::_handles")                                                \
    ROW(FIELD, top, "JNIHandleBlock::_top")                                                        \
    ROW(FIELD, next, "JNIHandleBlock::_next")                                                      \
    ROW(OPTIONAL_SIZE, storage_size, "OopStorage")

/* A class's constant strings and call sites. Up to JDK 9 the pool has them, and later its cache. */
#define HS_RESOLVED_REFERENCES_ROWS(ROW)                                                           \
    ROW(FIELD, cache, "ConstantPool::_cache")                                                      \
    ROW(FIELD, array, "ConstantPool::_resolved_references|ConstantPoolCache::_resolved_references")

#endif
