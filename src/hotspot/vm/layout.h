/* The VM's fields that we read, each with the names that it has had. */
#ifndef HS_HOTSPOT_VM_LAYOUT_H
#define HS_HOTSPOT_VM_LAYOUT_H

#include "hotspot/vm/tables.h"

/* NEED: a VM without it is refused. MAY: only some VMs have it. */
#define HS_LAYOUT_FIELDS(NEED, MAY)                                                                \
    NEED(release, "Abstract_VM_Version::_s_vm_release")                                            \
    NEED(major_version, "Abstract_VM_Version::_vm_major_version")                                  \
    MAY(security_version, "Abstract_VM_Version::_vm_security_version")                             \
    MAY(build_description, "Abstract_VM_Version::_s_internal_vm_info_string")                      \
    MAY(java_command, "Arguments::_java_command")                                                  \
    NEED(flag_table, "JVMFlag::flags|Flag::flags")                                                 \
    NEED(flag_count, "JVMFlag::numFlags|Flag::numFlags")                                           \
    NEED(flag_name, "JVMFlag::_name|Flag::_name")                                                  \
    NEED(flag_address, "JVMFlag::_addr|Flag::_addr")                                               \
    NEED(thread_list, "ThreadsSMRSupport::_java_thread_list|Threads::_thread_list")                \
    MAY(thread_list_length, "ThreadsList::_length")                                                \
    MAY(thread_list_items, "ThreadsList::_threads")                                                \
    MAY(thread_next, "JavaThread::_next")                                                          \
    NEED(thread_object, "JavaThread::_threadObj")                                                  \
    MAY(thread_virtual_object, "JavaThread::_vthread")                                             \
    NEED(thread_anchor, "JavaThread::_anchor")                                                     \
    NEED(thread_state, "JavaThread::_thread_state")                                                \
    NEED(thread_os, "JavaThread::_osthread|Thread::_osthread")                                     \
    NEED(thread_stack_base, "JavaThread::_stack_base|Thread::_stack_base")                         \
    NEED(thread_stack_size, "JavaThread::_stack_size|Thread::_stack_size")                         \
    NEED(thread_deoptimizing, "JavaThread::_vframe_array_head")                                    \
    NEED(thread_pending_monitor,                                                                   \
         "JavaThread::_current_pending_monitor|Thread::_current_pending_monitor")                  \
    NEED(thread_pending_from_java, "JavaThread::_current_pending_monitor_is_from_java|"            \
                                   "Thread::_current_pending_monitor_is_from_java")                \
    NEED(thread_waiting_monitor,                                                                   \
         "JavaThread::_current_waiting_monitor|Thread::_current_waiting_monitor")                  \
    MAY(thread_exception_pc, "JavaThread::_exception_pc")                                          \
    MAY(thread_owner_id, "JavaThread::_monitor_owner_id")                                          \
    MAY(thread_lock_stack, "JavaThread::_lock_stack")                                              \
    MAY(thread_continuation, "JavaThread::_cont_entry")                                            \
    MAY(thread_tlab, "Thread::_tlab")                                                              \
    MAY(thread_allocated, "Thread::_allocated_bytes")                                              \
    MAY(tlab_start, "ThreadLocalAllocBuffer::_start")                                              \
    MAY(tlab_end, "ThreadLocalAllocBuffer::_end")                                                  \
    MAY(tlab_top, "ThreadLocalAllocBuffer::_top")                                                  \
    MAY(thread_name, "NamedThread::_name")                                                         \
    MAY(lock_stack_top, "LockStack::_top")                                                         \
    MAY(lock_stack_base, "LockStack::_base[0]")                                                    \
    NEED(os_thread_id, "OSThread::_thread_id")                                                     \
    NEED(os_thread_pthread, "OSThread::_pthread_id")                                               \
    MAY(os_thread_state, "OSThread::_state")                                                       \
    NEED(anchor_sp, "JavaFrameAnchor::_last_Java_sp")                                              \
    NEED(anchor_pc, "JavaFrameAnchor::_last_Java_pc")                                              \
    NEED(anchor_fp, "JavaFrameAnchor::_last_Java_fp")                                              \
    NEED(call_wrapper_anchor, "JavaCallWrapper::_anchor")                                          \
    NEED(call_stub_return, "StubRoutines::_call_stub_return_address")                              \
    MAY(upcall_frame_data, "UpcallStub::_frame_data_offset")                                       \
    NEED(interpreter, "AbstractInterpreter::_code")                                                \
    NEED(interpreter_start, "StubQueue::_stub_buffer")                                             \
    NEED(interpreter_size, "StubQueue::_buffer_limit")                                             \
    MAY(code_heaps, "CodeCache::_heaps")                                                           \
    MAY(code_heap, "CodeCache::_heap")                                                             \
    NEED(growable_length, "GrowableArrayBase::_len|GenericGrowableArray::_len")                    \
    NEED(growable_items, "GrowableArray<int>::_data")                                              \
    NEED(code_heap_memory, "CodeHeap::_memory")                                                    \
    NEED(code_heap_segments, "CodeHeap::_segmap")                                                  \
    NEED(code_heap_shift, "CodeHeap::_log2_segment_size")                                          \
    NEED(space_low, "VirtualSpace::_low")                                                          \
    NEED(space_high, "VirtualSpace::_high")                                                        \
    NEED(block_used, "HeapBlock::Header::_used")                                                   \
    NEED(blob_name, "CodeBlob::_name")                                                             \
    NEED(blob_size, "CodeBlob::_size")                                                             \
    MAY(blob_kind, "CodeBlob::_kind")                                                              \
    NEED(blob_code, "CodeBlob::_code_begin|CodeBlob::_code_offset")                                \
    NEED(blob_data, "CodeBlob::_data_offset")                                                      \
    NEED(blob_frame_size, "CodeBlob::_frame_size")                                                 \
    NEED(blob_frame_complete, "CodeBlob::_frame_complete_offset")                                  \
    NEED(blob_oop_maps, "CodeBlob::_oop_maps")                                                     \
    MAY(blob_mutable_data, "CodeBlob::_mutable_data")                                              \
    MAY(blob_relocation_size, "CodeBlob::_relocation_size")                                        \
    NEED(nmethod_method, "nmethod::_method|CompiledMethod::_method")                               \
    NEED(nmethod_entry_bci, "nmethod::_entry_bci")                                                 \
    NEED(nmethod_stubs, "nmethod::_stub_offset")                                                   \
    NEED(nmethod_exception_handler, "nmethod::_exception_offset")                                  \
    NEED(nmethod_deopt_handler, "nmethod::_deopt_handler_offset|nmethod::_deoptimize_offset|"      \
                                "CompiledMethod::_deopt_handler_begin|"                            \
                                "nmethod::_deopt_handler_entry_offset")                            \
    MAY(nmethod_deopt_mh_handler,                                                                  \
        "nmethod::_deopt_mh_handler_offset|nmethod::_deoptimize_mh_offset|"                        \
        "CompiledMethod::_deopt_mh_handler_begin")                                                 \
    NEED(nmethod_original_pc, "nmethod::_orig_pc_offset")                                          \
    NEED(nmethod_oops, "nmethod::_oops_offset|CodeBlob::_data_offset")                             \
    MAY(nmethod_metadata, "nmethod::_metadata_offset")                                             \
    MAY(nmethod_immutable_data, "nmethod::_immutable_data")                                        \
    NEED(nmethod_scopes, "nmethod::_scopes_data_offset|CompiledMethod::_scopes_data_begin")        \
    NEED(nmethod_pc_descs, "nmethod::_scopes_pcs_offset")                                          \
    NEED(nmethod_pc_descs_end, "nmethod::_dependencies_offset|nmethod::_scopes_data_offset")       \
    NEED(pc_desc_pc_offset, "PcDesc::_pc_offset")                                                  \
    NEED(pc_desc_scope_offset, "PcDesc::_scope_decode_offset")                                     \
    NEED(pc_desc_objects_offset, "PcDesc::_obj_decode_offset")                                     \
    NEED(oop_map_set_count, "ImmutableOopMapSet::_count|OopMapSet::_om_count")                     \
    MAY(oop_map_set_items, "OopMapSet::_om_data")                                                  \
    NEED(oop_map_pc, "ImmutableOopMapPair::_pc_offset|OopMap::_pc_offset")                         \
    MAY(oop_map_offset, "ImmutableOopMapPair::_oopmap_offset")                                     \
    NEED(oop_map_count, "ImmutableOopMap::_count|OopMap::_omv_count")                              \
    MAY(oop_map_data, "OopMap::_omv_data")                                                         \
    NEED(first_stack_register, "VMRegImpl::stack0")                                                \
    NEED(method_const_method, "Method::_constMethod")                                              \
    NEED(method_access, "Method::_access_flags")                                                   \
    MAY(method_flags, "Method::_flags")                                                            \
    NEED(const_method_constants, "ConstMethod::_constants")                                        \
    NEED(const_method_flags, "ConstMethod::_flags._flags|ConstMethod::_flags")                     \
    NEED(const_method_code_size, "ConstMethod::_code_size")                                        \
    NEED(const_method_name_index, "ConstMethod::_name_index")                                      \
    NEED(pool_holder, "ConstantPool::_pool_holder")                                                \
    NEED(pool_length, "ConstantPool::_length")                                                     \
    MAY(pool_source_file, "ConstantPool::_source_file_name_index")                                 \
    NEED(symbol_length, "Symbol::_length|Symbol::_length_and_refcount")                            \
    NEED(symbol_text, "Symbol::_body")                                                             \
    NEED(klass_name, "Klass::_name")                                                               \
    NEED(klass_super, "Klass::_super")                                                             \
    NEED(klass_mirror, "Klass::_java_mirror")                                                      \
    NEED(klass_layout, "Klass::_layout_helper")                                                    \
    NEED(klass_check_offset, "Klass::_super_check_offset")                                         \
    NEED(klass_super_cache, "Klass::_secondary_super_cache")                                       \
    NEED(klass_pool, "InstanceKlass::_constants")                                                  \
    NEED(klass_fields, "InstanceKlass::_fieldinfo_stream|InstanceKlass::_fields")                  \
    MAY(klass_methods, "InstanceKlass::_methods")                                                  \
    MAY(klass_field_count, "InstanceKlass::_java_fields_count")                                    \
    MAY(klass_source_file, "InstanceKlass::_source_file_name_index")                               \
    MAY(klass_misc_flags, "InstanceKlass::_misc_flags")                                            \
    MAY(array_length, "Array<int>::_length")                                                       \
    MAY(array_methods, "Array<Method*>::_data")                                                    \
    MAY(thread_klass, "vmClasses::_klasses[static_cast<int>(vmClassID::Thread_klass_knum)]")       \
    MAY(klass_subklass, "Klass::_subklass")                                                        \
    MAY(klass_sibling, "Klass::_next_sibling")                                                     \
    MAY(system_klass,                                                                              \
        "vmClasses::_klasses[static_cast<int>(vmClassID::System_klass_knum)]|"                     \
        "SystemDictionary::_well_known_klasses[SystemDictionary::System_klass_knum]")              \
    NEED(array_bytes, "Array<u1>::_data")                                                          \
    NEED(mirror_klass, "java_lang_Class::_klass_offset")                                           \
    NEED(mirror_size, "java_lang_Class::_oop_size_offset")                                         \
    NEED(heap, "Universe::_collectedHeap")                                                         \
    NEED(heap_collecting, "CollectedHeap::_is_stw_gc_active|CollectedHeap::_is_gc_active")         \
    NEED(heap_collections, "CollectedHeap::_total_collections")                                    \
    MAY(shenandoah_regions, "ShenandoahHeap::_regions")                                            \
    MAY(shenandoah_region_count, "ShenandoahHeap::_num_regions")                                   \
    MAY(shenandoah_region_shift, "ShenandoahHeapRegion::RegionSizeBytesShift")                     \
    MAY(shenandoah_region_bottom, "ShenandoahHeapRegion::_bottom")                                 \
    MAY(shenandoah_region_top, "ShenandoahHeapRegion::_top")                                       \
    NEED(oop_base,                                                                                 \
         "CompressedOops::_base|CompressedOops::_narrow_oop._base|Universe::_narrow_oop._base")    \
    NEED(oop_shift,                                                                                \
         "CompressedOops::_shift|CompressedOops::_narrow_oop._shift|Universe::_narrow_oop._shift") \
    NEED(klass_base, "CompressedKlassPointers::_base|CompressedKlassPointers::_narrow_klass._base" \
                     "|Universe::_narrow_klass._base")                                             \
    NEED(klass_shift, "CompressedKlassPointers::_shift|"                                           \
                      "CompressedKlassPointers::_narrow_klass._shift|"                             \
                      "Universe::_narrow_klass._shift")                                            \
    MAY(monitor_header, "ObjectMonitor::_header|ObjectMonitor::_metadata")                         \
    NEED(monitor_object, "ObjectMonitor::_object")                                                 \
    NEED(monitor_owner, "ObjectMonitor::_owner")                                                   \
    MAY(monitor_stack_locker, "ObjectMonitor::_stack_locker")                                      \
    NEED(basic_object_lock_object, "BasicObjectLock::_obj")

#define HS_LAYOUT_SIZES(SIZE)                                                                      \
    SIZE(flag_size, "JVMFlag|Flag")                                                                \
    SIZE(thread_size, "Thread")                                                                    \
    SIZE(block_size, "HeapBlock")                                                                  \
    SIZE(pc_desc_size, "PcDesc")                                                                   \
    SIZE(const_method_size, "ConstMethod")                                                         \
    SIZE(pool_size, "ConstantPool")                                                                \
    SIZE(basic_object_lock_size, "BasicObjectLock")                                                \
    SIZE(oop_map_set_size, "ImmutableOopMapSet|OopMapSet")                                         \
    SIZE(oop_map_size, "ImmutableOopMap|OopMap")

#define HS_LAYOUT_CONSTANTS(CONSTANT)                                                              \
    CONSTANT(state_in_java, "_thread_in_Java")                                                     \
    CONSTANT(state_in_vm, "_thread_in_vm")                                                         \
    CONSTANT(state_blocked, "_thread_blocked")                                                     \
    CONSTANT(has_line_table,                                                                       \
             "ConstMethodFlags::_misc_has_linenumber_table|ConstMethod::_has_linenumber_table")    \
    CONSTANT(location_narrow_oop, "Location::narrowoop")                                           \
    CONSTANT(oop_map_register_shift, "OopMapValue::register_shift")                                \
    CONSTANT(oop_map_callee_saved, "OopMapValue::callee_saved_value")                              \
    CONSTANT(oop_map_oop, "OopMapValue::oop_value")                                                \
    CONSTANT(oop_map_derived, "OopMapValue::derived_oop_value")                                    \
    CONSTANT(call_wrapper_slot, "frame::entry_frame_call_wrapper_offset")

/* Only some VMs have these. The others get the number that follows. */
#define HS_LAYOUT_OPTIONAL_CONSTANTS(CONSTANT)                                                     \
    CONSTANT(blob_kind_nmethod, "CodeBlobKind::Nmethod", -1)

#define HS_LAYOUT_FIELD(name, names) hs_field name;
#define HS_LAYOUT_NUMBER(name, ...) uint64_t name;

typedef struct {
    HS_LAYOUT_FIELDS(HS_LAYOUT_FIELD, HS_LAYOUT_FIELD)
    HS_LAYOUT_SIZES(HS_LAYOUT_NUMBER)
    HS_LAYOUT_CONSTANTS(HS_LAYOUT_NUMBER)
    HS_LAYOUT_OPTIONAL_CONSTANTS(HS_LAYOUT_NUMBER)
} hs_layout;

/* Returns the names of the first needed entry that the tables lack, or NULL. */
const char *hs_layout_fill(const hs_tables *tables, hs_layout *layout);

#endif
