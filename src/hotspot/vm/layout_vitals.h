/* The rows for the VM's vital signs. layout.h explains them. */
#ifndef HS_HOTSPOT_VM_LAYOUT_VITALS_H
#define HS_HOTSPOT_VM_LAYOUT_VITALS_H

#define HS_FLAG_VALUES_ROWS(ROW)                                                                   \
    ROW(FIELD, type, "JVMFlag::_type|Flag::_type")                                                 \
    ROW(FIELD, attributes, "JVMFlag::_flags|Flag::_flags")

#define HS_ARGUMENTS_ROWS(ROW)                                                                     \
    ROW(FIELD, array, "Arguments::_jvm_args_array")                                                \
    ROW(FIELD, count, "Arguments::_num_jvm_args")

#define HS_PERF_MEMORY_ROWS(ROW)                                                                   \
    ROW(FIELD, start, "PerfMemory::_start")                                                        \
    ROW(FIELD, top, "PerfMemory::_top")

/* Up to JDK 16. */
#define HS_SUSPENSION_ROWS(ROW)                                                                    \
    ROW(FIELD, flags, "Thread::_suspend_flags|JavaThread::_suspend_flags")                         \
    ROW(CONSTANT, requested, "Thread::_external_suspend")

#define HS_CLASS_STATE_ROWS(ROW)                                                                   \
    ROW(FIELD, init_state, "InstanceKlass::_init_state")                                           \
    ROW(OPTIONAL_FIELD, init_thread, "InstanceKlass::_init_thread")                                \
    ROW(CONSTANT, being_initialized, "InstanceKlass::being_initialized")                           \
    ROW(CONSTANT, fully_initialized, "InstanceKlass::fully_initialized")                           \
    ROW(CONSTANT, initialization_error, "InstanceKlass::initialization_error")

#define HS_INTERFACE_ROWS(ROW)                                                                     \
    ROW(FIELD, all, "InstanceKlass::_transitive_interfaces")                                       \
    ROW(FIELD, length, "Array<Klass*>::_length")                                                   \
    ROW(FIELD, first, "Array<Klass*>::_data[0]")

/* How much of the heap each collector has committed. */
#define HS_COMMITTED_ROWS(ROW)                                                                     \
    ROW(OPTIONAL_FIELD, g1_monitoring,                                                             \
        "G1CollectedHeap::_monitoring_support|G1CollectedHeap::_g1mm")                             \
    ROW(OPTIONAL_FIELD, g1_eden,                                                                   \
        "G1MonitoringSupport::_eden_space_committed|G1MonitoringSupport::_eden_committed")         \
    ROW(OPTIONAL_FIELD, g1_survivor,                                                               \
        "G1MonitoringSupport::_survivor_space_committed|G1MonitoringSupport::_survivor_committed") \
    ROW(OPTIONAL_FIELD, g1_old,                                                                    \
        "G1MonitoringSupport::_old_gen_committed|G1MonitoringSupport::_old_committed")             \
    ROW(OPTIONAL_FIELD, parallel_young, "PSYoungGen::_virtual_space")                              \
    ROW(OPTIONAL_FIELD, parallel_old, "PSOldGen::_virtual_space")                                  \
    ROW(OPTIONAL_FIELD, parallel_low, "PSVirtualSpace::_committed_low_addr")                       \
    ROW(OPTIONAL_FIELD, parallel_high, "PSVirtualSpace::_committed_high_addr")                     \
    ROW(OPTIONAL_FIELD, generation, "Generation::_virtual_space")                                  \
    ROW(OPTIONAL_FIELD, epsilon, "EpsilonHeap::_virtual_space")                                    \
    ROW(OPTIONAL_FIELD, shenandoah, "ShenandoahHeap::_committed")

/* JDK 8 and 9 do not list the number of lists. */
#define HS_CMS_FREE_ROWS(ROW)                                                                      \
    ROW(FIELD, dictionary, "CompactibleFreeListSpace::_dictionary")                                \
    ROW(FIELD, dictionary_words, "AFLBinaryTreeDictionary::_total_size")                           \
    ROW(FIELD, lists, "CompactibleFreeListSpace::_indexedFreeList[0]")                             \
    ROW(OPTIONAL_CONSTANT, list_count, "CompactibleFreeListSpace::IndexSetSize", 257)              \
    ROW(SIZE, list_size, "AdaptiveFreeList<FreeChunk>")                                            \
    ROW(FIELD, chunk_words, "AdaptiveFreeList<FreeChunk>::_size")                                  \
    ROW(FIELD, chunk_count, "AdaptiveFreeList<FreeChunk>::_count")                                 \
    ROW(FIELD, linear_block, "CompactibleFreeListSpace::_smallLinearAllocBlock")                   \
    ROW(FIELD, linear_words, "LinearAllocBlock::_word_size")

#endif
