/* The rows for Symbols, classes, their fields and their methods. layout.h explains them. */
#ifndef HS_HOTSPOT_VM_LAYOUT_META_H
#define HS_HOTSPOT_VM_LAYOUT_META_H

#define HS_META_ROWS(ROW)                                                                          \
    ROW(FIELD, symbol_length, "Symbol::_length|Symbol::_length_and_refcount")                      \
    ROW(OPTIONAL_FIELD, symbol_own_length, "Symbol::_length")                                      \
    ROW(FIELD, symbol_body, "Symbol::_body")                                                       \
    ROW(FIELD, klass_name, "Klass::_name")                                                         \
    ROW(FIELD, klass_super, "Klass::_super")                                                       \
    ROW(FIELD, klass_java_mirror, "Klass::_java_mirror")                                           \
    ROW(FIELD, klass_layout_helper, "Klass::_layout_helper")                                       \
    ROW(FIELD, klass_super_check_offset, "Klass::_super_check_offset")                             \
    ROW(FIELD, klass_secondary_super_cache, "Klass::_secondary_super_cache")                       \
    ROW(FIELD, klass_constants, "InstanceKlass::_constants")                                       \
    ROW(FIELD, klass_fields, "InstanceKlass::_fieldinfo_stream|InstanceKlass::_fields")            \
    ROW(OPTIONAL_FIELD, klass_fieldinfo_stream, "InstanceKlass::_fieldinfo_stream")                \
    ROW(OPTIONAL_FIELD, klass_methods, "InstanceKlass::_methods")                                  \
    ROW(OPTIONAL_FIELD, klass_misc_flags, "InstanceKlass::_misc_flags")                            \
    ROW(OPTIONAL_FIELD, klass_minor_version, "InstanceKlass::_minor_version")                      \
    ROW(OPTIONAL_CONSTANT, klass_misc_is_anonymous,                                                \
        "InstanceKlass::_misc_is_anonymous|InstanceKlass::_misc_is_unsafe_anonymous", 0)           \
    ROW(OPTIONAL_FIELD, thread_klass,                                                              \
        "vmClasses::_klasses[static_cast<int>(vmClassID::Thread_klass_knum)]")                     \
    ROW(OPTIONAL_FIELD, system_klass,                                                              \
        "vmClasses::_klasses[static_cast<int>(vmClassID::System_klass_knum)]|"                     \
        "SystemDictionary::_well_known_klasses[SystemDictionary::System_klass_knum]")              \
    ROW(OPTIONAL_FIELD, array_length, "Array<int>::_length")                                       \
    ROW(FIELD, array_bytes, "Array<u1>::_data")                                                    \
    ROW(OPTIONAL_FIELD, array_methods, "Array<Method*>::_data")                                    \
    ROW(FIELD, constant_pool_holder, "ConstantPool::_pool_holder")                                 \
    ROW(FIELD, constant_pool_length, "ConstantPool::_length")                                      \
    ROW(SIZE, constant_pool_size, "ConstantPool")                                                  \
    ROW(FIELD, method_const_method, "Method::_constMethod")                                        \
    ROW(FIELD, method_access_flags, "Method::_access_flags")                                       \
    ROW(OPTIONAL_FIELD, method_flags, "Method::_flags")                                            \
    ROW(OPTIONAL_CONSTANT, method_hidden, "Method::_hidden", 0)                                    \
    ROW(FIELD, const_method_constants, "ConstMethod::_constants")                                  \
    ROW(FIELD, const_method_flags, "ConstMethod::_flags._flags|ConstMethod::_flags")               \
    ROW(FIELD, const_method_code_size, "ConstMethod::_code_size")                                  \
    ROW(FIELD, const_method_name_index, "ConstMethod::_name_index")                                \
    ROW(SIZE, const_method_size, "ConstMethod")                                                    \
    ROW(CONSTANT, has_linenumber_table,                                                            \
        "ConstMethodFlags::_misc_has_linenumber_table|ConstMethod::_has_linenumber_table")

#define HS_CLASS_TREE_ROWS(ROW)                                                                    \
    ROW(FIELD, subklass, "Klass::_subklass")                                                       \
    ROW(FIELD, next_sibling, "Klass::_next_sibling")

/* From JDK 9 on. */
#define HS_LOADER_CLASSES_ROWS(ROW)                                                                \
    ROW(FIELD, loader_data, "Klass::_class_loader_data|InstanceKlass::_class_loader_data")         \
    ROW(FIELD, first, "ClassLoaderData::_klasses")                                                 \
    ROW(FIELD, next, "Klass::_next_link")

#define HS_LOCALS_ROWS(ROW)                                                                        \
    ROW(FIELD, const_method_words, "ConstMethod::_constMethod_size")                               \
    ROW(FIELD, signature_index, "ConstMethod::_signature_index")                                   \
    ROW(FIELD, max_locals, "ConstMethod::_max_locals")                                             \
    ROW(CONSTANT, has_local_variables,                                                             \
        "ConstMethodFlags::_misc_has_localvariable_table|ConstMethod::_has_localvariable_table")   \
    ROW(CONSTANT, has_handlers,                                                                    \
        "ConstMethodFlags::_misc_has_exception_table|ConstMethod::_has_exception_table")           \
    ROW(CONSTANT, has_checked_exceptions,                                                          \
        "ConstMethodFlags::_misc_has_checked_exceptions|ConstMethod::_has_checked_exceptions")     \
    ROW(CONSTANT, has_parameters,                                                                  \
        "ConstMethodFlags::_misc_has_method_parameters|ConstMethod::_has_method_parameters")       \
    ROW(CONSTANT, has_generic_signature,                                                           \
        "ConstMethodFlags::_misc_has_generic_signature|ConstMethod::_has_generic_signature")       \
    ROW(CONSTANT, has_method_annotations,                                                          \
        "ConstMethodFlags::_misc_has_method_annotations|ConstMethod::_has_method_annotations")     \
    ROW(CONSTANT, has_parameter_annotations,                                                       \
        "ConstMethodFlags::_misc_has_parameter_annotations|ConstMethod::_has_parameter_"           \
        "annotations")                                                                             \
    ROW(CONSTANT, has_type_annotations,                                                            \
        "ConstMethodFlags::_misc_has_type_annotations|ConstMethod::_has_type_annotations")         \
    ROW(CONSTANT, has_default_annotations,                                                         \
        "ConstMethodFlags::_misc_has_default_annotations|ConstMethod::_has_default_annotations")   \
    ROW(FIELD, parameter_slots, "ConstMethod::_size_of_parameters")

/* JDK 8 does not list the shift. */
#define HS_METHOD_COUNTERS_ROWS(ROW)                                                               \
    ROW(FIELD, method_data, "Method::_method_data")                                                \
    ROW(FIELD, code, "Method::_code")                                                              \
    ROW(FIELD, counters, "Method::_method_counters")                                               \
    ROW(FIELD, invocations, "MethodCounters::_invocation_counter")                                 \
    ROW(FIELD, backedges, "MethodCounters::_backedge_counter")                                     \
    ROW(FIELD, count, "InvocationCounter::_counter")                                               \
    ROW(OPTIONAL_CONSTANT, count_shift, "InvocationCounter::count_shift", 3)

#define HS_BREAKPOINTS_ROWS(ROW)                                                                   \
    ROW(FIELD, first, "InstanceKlass::_breakpoints")                                               \
    ROW(FIELD, next, "BreakpointInfo::_next")                                                      \
    ROW(FIELD, bci, "BreakpointInfo::_bci")                                                        \
    ROW(FIELD, name_index, "BreakpointInfo::_name_index")                                          \
    ROW(FIELD, signature_index, "BreakpointInfo::_signature_index")                                \
    ROW(FIELD, original, "BreakpointInfo::_orig_bytecode")

/* JDK 15 moved the index from the class to its constant pool. */
#define HS_SOURCE_FILE_ROWS(ROW)                                                                   \
    ROW(FIELD, name_index,                                                                         \
        "ConstantPool::_source_file_name_index|InstanceKlass::_source_file_name_index")            \
    ROW(OPTIONAL_FIELD, in_constant_pool, "ConstantPool::_source_file_name_index")

/* Up to JDK 20. */
#define HS_FIELD_ARRAY_ROWS(ROW)                                                                   \
    ROW(FIELD, java_fields_count, "InstanceKlass::_java_fields_count")                             \
    ROW(CONSTANT, tag_size, "FIELDINFO_TAG_SIZE")

/* From JDK 21 on: the numbers of the flag bits. The last two came with value classes. */
#define HS_FIELD_STREAM_ROWS(ROW)                                                                  \
    ROW(CONSTANT, initialized, "FieldInfo::FieldFlags::_ff_initialized")                           \
    ROW(CONSTANT, generic, "FieldInfo::FieldFlags::_ff_generic")                                   \
    ROW(CONSTANT, contended, "FieldInfo::FieldFlags::_ff_contended")                               \
    ROW(OPTIONAL_CONSTANT, flat, "FieldInfo::FieldFlags::_ff_flat", UINT64_MAX)                    \
    ROW(OPTIONAL_CONSTANT, null_marker, "FieldInfo::FieldFlags::_ff_null_marker", UINT64_MAX)

#define HS_INJECTED_FIELDS_ROWS(ROW) ROW(FIELD, vm_symbols, "Symbol::_vm_symbols[0]")

#endif
