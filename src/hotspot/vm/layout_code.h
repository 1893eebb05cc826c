/* The rows for the interpreter, the code cache and debug information. layout.h explains them. */
#ifndef HS_HOTSPOT_VM_LAYOUT_CODE_H
#define HS_HOTSPOT_VM_LAYOUT_CODE_H

#define HS_CODE_ROWS(ROW)                                                                          \
    ROW(FIELD, call_stub_return, "StubRoutines::_call_stub_return_address")                        \
    ROW(OPTIONAL_FIELD, upcall_frame_data, "UpcallStub::_frame_data_offset")                       \
    ROW(FIELD, interpreter, "AbstractInterpreter::_code")                                          \
    ROW(FIELD, interpreter_start, "StubQueue::_stub_buffer")                                       \
    ROW(FIELD, interpreter_size, "StubQueue::_buffer_limit")                                       \
    ROW(OPTIONAL_FIELD, code_heaps, "CodeCache::_heaps")                                           \
    ROW(OPTIONAL_FIELD, code_heap, "CodeCache::_heap")                                             \
    ROW(FIELD, growable_array_length, "GrowableArrayBase::_len|GenericGrowableArray::_len")        \
    ROW(FIELD, growable_array_data, "GrowableArray<int>::_data")                                   \
    ROW(FIELD, code_heap_memory, "CodeHeap::_memory")                                              \
    ROW(FIELD, code_heap_segmap, "CodeHeap::_segmap")                                              \
    ROW(FIELD, code_heap_log2_segment_size, "CodeHeap::_log2_segment_size")                        \
    ROW(FIELD, space_low, "VirtualSpace::_low")                                                    \
    ROW(FIELD, space_high, "VirtualSpace::_high")                                                  \
    ROW(FIELD, block_used, "HeapBlock::Header::_used")                                             \
    ROW(SIZE, block_size, "HeapBlock")                                                             \
    ROW(FIELD, blob_name, "CodeBlob::_name")                                                       \
    ROW(FIELD, blob_size, "CodeBlob::_size")                                                       \
    ROW(OPTIONAL_FIELD, blob_kind, "CodeBlob::_kind")                                              \
    ROW(OPTIONAL_CONSTANT, blob_kind_nmethod, "CodeBlobKind::Nmethod", UINT64_MAX)                 \
    ROW(FIELD, blob_code, "CodeBlob::_code_begin|CodeBlob::_code_offset")                          \
    ROW(FIELD, blob_data, "CodeBlob::_data_offset")                                                \
    ROW(FIELD, blob_frame_size, "CodeBlob::_frame_size")                                           \
    ROW(FIELD, blob_frame_complete, "CodeBlob::_frame_complete_offset")                            \
    ROW(FIELD, blob_oop_maps, "CodeBlob::_oop_maps")                                               \
    ROW(OPTIONAL_FIELD, blob_mutable_data, "CodeBlob::_mutable_data")                              \
    ROW(OPTIONAL_FIELD, blob_relocation_size, "CodeBlob::_relocation_size")                        \
    ROW(OPTIONAL_SIZE, runtime_blob_size, "RuntimeBlob")                                           \
    ROW(FIELD, nmethod_method, "nmethod::_method|CompiledMethod::_method")                         \
    ROW(FIELD, nmethod_entry_bci, "nmethod::_entry_bci")                                           \
    ROW(FIELD, nmethod_stubs, "nmethod::_stub_offset")                                             \
    ROW(FIELD, nmethod_exception_handler, "nmethod::_exception_offset")                            \
    ROW(FIELD, nmethod_deopt_handler,                                                              \
        "nmethod::_deopt_handler_offset|nmethod::_deoptimize_offset|"                              \
        "CompiledMethod::_deopt_handler_begin|nmethod::_deopt_handler_entry_offset")               \
    ROW(OPTIONAL_FIELD, nmethod_deopt_mh_handler,                                                  \
        "nmethod::_deopt_mh_handler_offset|nmethod::_deoptimize_mh_offset|"                        \
        "CompiledMethod::_deopt_mh_handler_begin")                                                 \
    ROW(FIELD, nmethod_orig_pc_offset, "nmethod::_orig_pc_offset")                                 \
    ROW(FIELD, nmethod_oops, "nmethod::_oops_offset|CodeBlob::_data_offset")                       \
    ROW(OPTIONAL_FIELD, nmethod_metadata, "nmethod::_metadata_offset")                             \
    ROW(OPTIONAL_FIELD, nmethod_immutable_data, "nmethod::_immutable_data")                        \
    ROW(FIELD, nmethod_scopes, "nmethod::_scopes_data_offset|CompiledMethod::_scopes_data_begin")  \
    ROW(FIELD, nmethod_pc_descs, "nmethod::_scopes_pcs_offset")                                    \
    ROW(FIELD, nmethod_pc_descs_end, "nmethod::_dependencies_offset|nmethod::_scopes_data_offset") \
    ROW(FIELD, pc_desc_pc_offset, "PcDesc::_pc_offset")                                            \
    ROW(FIELD, pc_desc_scope_offset, "PcDesc::_scope_decode_offset")                               \
    ROW(FIELD, pc_desc_objects_offset, "PcDesc::_obj_decode_offset")                               \
    ROW(SIZE, pc_desc_size, "PcDesc")                                                              \
    ROW(CONSTANT, location_narrow_oop, "Location::narrowoop")                                      \
    ROW(FIELD, oop_map_set_count, "ImmutableOopMapSet::_count|OopMapSet::_om_count")               \
    ROW(OPTIONAL_FIELD, oop_map_set_items, "OopMapSet::_om_data")                                  \
    ROW(FIELD, oop_map_pc, "ImmutableOopMapPair::_pc_offset|OopMap::_pc_offset")                   \
    ROW(OPTIONAL_FIELD, oop_map_offset, "ImmutableOopMapPair::_oopmap_offset")                     \
    ROW(FIELD, oop_map_count, "ImmutableOopMap::_count|OopMap::_omv_count")                        \
    ROW(OPTIONAL_FIELD, oop_map_data, "OopMap::_omv_data")                                         \
    ROW(SIZE, oop_map_set_size, "ImmutableOopMapSet|OopMapSet")                                    \
    ROW(SIZE, oop_map_size, "ImmutableOopMap|OopMap")                                              \
    ROW(CONSTANT, oop_map_register_shift, "OopMapValue::register_shift")                           \
    ROW(CONSTANT, oop_map_callee_saved, "OopMapValue::callee_saved_value")                         \
    ROW(CONSTANT, oop_map_oop, "OopMapValue::oop_value")                                           \
    ROW(OPTIONAL_CONSTANT, oop_map_narrow_oop, "OopMapValue::narrowoop_value", UINT64_MAX)         \
    ROW(CONSTANT, oop_map_derived, "OopMapValue::derived_oop_value")                               \
    ROW(FIELD, vm_reg_stack0, "VMRegImpl::stack0")

#endif
