/* The rows for the VM itself, its threads and their monitors. layout.h explains them. */
#ifndef HS_HOTSPOT_VM_LAYOUT_RUNTIME_H
#define HS_HOTSPOT_VM_LAYOUT_RUNTIME_H

#define HS_RUNTIME_ROWS(ROW)                                                                       \
    ROW(FIELD, release, "Abstract_VM_Version::_s_vm_release")                                      \
    ROW(FIELD, major_version, "Abstract_VM_Version::_vm_major_version")                            \
    ROW(OPTIONAL_FIELD, security_version, "Abstract_VM_Version::_vm_security_version")             \
    ROW(OPTIONAL_FIELD, build_description, "Abstract_VM_Version::_s_internal_vm_info_string")      \
    ROW(OPTIONAL_FIELD, java_command, "Arguments::_java_command")                                  \
    ROW(FIELD, flag_table, "JVMFlag::flags|Flag::flags")                                           \
    ROW(FIELD, flag_count, "JVMFlag::numFlags|Flag::numFlags")                                     \
    ROW(FIELD, flag_name, "JVMFlag::_name|Flag::_name")                                            \
    ROW(FIELD, flag_address, "JVMFlag::_addr|Flag::_addr")                                         \
    ROW(SIZE, flag_size, "JVMFlag|Flag")                                                           \
    ROW(FIELD, thread_list, "ThreadsSMRSupport::_java_thread_list|Threads::_thread_list")          \
    ROW(OPTIONAL_FIELD, thread_next, "JavaThread::_next")                                          \
    ROW(LARGE_SIZE, thread_size, "Thread")                                                         \
    ROW(OPTIONAL_SIZE, java_thread_size, "JavaThread")                                             \
    ROW(OPTIONAL_SIZE, thread_shadow_size, "ThreadShadow")                                         \
    ROW(FIELD, thread_object, "JavaThread::_threadObj")                                            \
    ROW(OPTIONAL_FIELD, thread_vthread, "JavaThread::_vthread")                                    \
    ROW(FIELD, thread_anchor, "JavaThread::_anchor")                                               \
    ROW(FIELD, thread_state, "JavaThread::_thread_state")                                          \
    ROW(FIELD, thread_osthread, "JavaThread::_osthread|Thread::_osthread")                         \
    ROW(FIELD, thread_stack_base, "JavaThread::_stack_base|Thread::_stack_base")                   \
    ROW(FIELD, thread_stack_size, "JavaThread::_stack_size|Thread::_stack_size")                   \
    ROW(FIELD, thread_vframe_array_head, "JavaThread::_vframe_array_head")                         \
    ROW(FIELD, thread_pending_monitor,                                                             \
        "JavaThread::_current_pending_monitor|Thread::_current_pending_monitor")                   \
    ROW(FIELD, thread_pending_from_java,                                                           \
        "JavaThread::_current_pending_monitor_is_from_java|"                                       \
        "Thread::_current_pending_monitor_is_from_java")                                           \
    ROW(FIELD, thread_waiting_monitor,                                                             \
        "JavaThread::_current_waiting_monitor|Thread::_current_waiting_monitor")                   \
    ROW(OPTIONAL_FIELD, thread_exception_pc, "JavaThread::_exception_pc")                          \
    ROW(OPTIONAL_FIELD, thread_owner_id, "JavaThread::_monitor_owner_id")                          \
    ROW(OPTIONAL_FIELD, thread_lock_stack, "JavaThread::_lock_stack")                              \
    ROW(OPTIONAL_FIELD, thread_cont_entry, "JavaThread::_cont_entry")                              \
    ROW(OPTIONAL_FIELD, thread_is_method_handle_return, "JavaThread::_is_method_handle_return")    \
    ROW(OPTIONAL_FIELD, thread_allocated_bytes, "Thread::_allocated_bytes")                        \
    ROW(OPTIONAL_FIELD, thread_name, "NamedThread::_name")                                         \
    ROW(CONSTANT, state_in_java, "_thread_in_Java")                                                \
    ROW(CONSTANT, state_in_vm, "_thread_in_vm")                                                    \
    ROW(CONSTANT, state_blocked, "_thread_blocked")                                                \
    ROW(FIELD, os_thread_id, "OSThread::_thread_id")                                               \
    ROW(FIELD, os_thread_pthread, "OSThread::_pthread_id")                                         \
    ROW(OPTIONAL_FIELD, os_thread_state, "OSThread::_state")                                       \
    ROW(OPTIONAL_FIELD, os_thread_interrupted, "OSThread::_interrupted")                           \
    ROW(FIELD, anchor_sp, "JavaFrameAnchor::_last_Java_sp")                                        \
    ROW(FIELD, anchor_pc, "JavaFrameAnchor::_last_Java_pc")                                        \
    ROW(FIELD, anchor_fp, "JavaFrameAnchor::_last_Java_fp")                                        \
    ROW(FIELD, call_wrapper_anchor, "JavaCallWrapper::_anchor")                                    \
    ROW(OPTIONAL_CONSTANT, call_wrapper_slot, "frame::entry_frame_call_wrapper_offset", 0)         \
    ROW(OPTIONAL_FIELD, continuation_entry_parent, "ContinuationEntry::_parent")                   \
    ROW(OPTIONAL_SIZE, continuation_entry_size, "ContinuationEntry")                               \
    ROW(OPTIONAL_FIELD, monitor_header, "ObjectMonitor::_header|ObjectMonitor::_metadata")         \
    ROW(FIELD, monitor_object, "ObjectMonitor::_object")                                           \
    ROW(FIELD, monitor_owner, "ObjectMonitor::_owner")                                             \
    ROW(OPTIONAL_FIELD, monitor_stack_locker, "ObjectMonitor::_stack_locker")                      \
    ROW(OPTIONAL_CONSTANT, lm_legacy, "LM_LEGACY", 1)                                              \
    ROW(FIELD, basic_object_lock_object, "BasicObjectLock::_obj")                                  \
    ROW(SIZE, basic_object_lock_size, "BasicObjectLock")

/* From JDK 13 on. Older VMs link their threads by `thread_next`. */
#define HS_THREADS_LIST_ROWS(ROW)                                                                  \
    ROW(FIELD, length, "ThreadsList::_length")                                                     \
    ROW(FIELD, threads, "ThreadsList::_threads")

/* For a VM that has `thread_lock_stack`. */
#define HS_LOCK_STACK_ROWS(ROW)                                                                    \
    ROW(FIELD, top, "LockStack::_top")                                                             \
    ROW(FIELD, base, "LockStack::_base[0]")

/* For a VM whose threads all poll one page. */
#define HS_GLOBAL_POLL_ROWS(ROW) ROW(FIELD, page, "os::_polling_page")

/* JDK 25 lists the first two only from 25.0.2 on (JDK-8315488, JDK-8367689). */
#define HS_COMPILE_TASK_ROWS(ROW)                                                                  \
    ROW(OPTIONAL_FIELD, thread_env, "CompilerThread::_env")                                        \
    ROW(OPTIONAL_FIELD, env_task, "ciEnv::_task")                                                  \
    ROW(FIELD, method, "CompileTask::_method")                                                     \
    ROW(FIELD, compile_id, "CompileTask::_compile_id")                                             \
    ROW(FIELD, comp_level, "CompileTask::_comp_level")

#endif
