/* Everything that is read of a VM by name: its fields, the sizes of its types, and its constants.
 *
 * Each has a row, ROW(kind, member, names), in one of the layout_*.h files, and so a member in
 * hs_layout. `names` are those that it has had, divided by "|"; the first that the VM lists counts.
 *
 *   FIELD              an hs_field
 *   SIZE, LARGE_SIZE   a number of bytes: at most 4 KiB, or 1 MiB
 *   CONSTANT           a number
 *   OPTIONAL_FIELD     only some VMs have it, or there is another way; it reads as 0 if absent
 *   OPTIONAL_SIZE      0 if it is not listed
 *   OPTIONAL_CONSTANT  a fourth argument gives the number for a VM that does not list it
 *
 * Rows come in groups. A group's `missing` is the first name that it needs and the VM lacks, or
 * NULL. A VM is refused if it lacks one of the rows at the top level. For any other group, the code
 * that reads it first calls hs_require, and does without if that fails. */
#ifndef HS_HOTSPOT_VM_LAYOUT_H
#define HS_HOTSPOT_VM_LAYOUT_H

#include "access/memory.h"
#include "hotspot/vm/field.h"
#include "hotspot/vm/layout_code.h"
#include "hotspot/vm/layout_heap.h"
#include "hotspot/vm/layout_meta.h"
#include "hotspot/vm/layout_runtime.h"
#include "hotspot/vm/layout_vitals.h"
#include "hotspot/vm/layout_zgc.h"

#define HS_TOP_LEVEL_ROWS(ROW)                                                                     \
    HS_RUNTIME_ROWS(ROW) HS_CODE_ROWS(ROW) HS_META_ROWS(ROW) HS_HEAP_ROWS(ROW)

#define HS_LAYOUT_GROUPS(GROUP)                                                                    \
    GROUP(threads_list, HS_THREADS_LIST_ROWS)                                                      \
    GROUP(lock_stack, HS_LOCK_STACK_ROWS)                                                          \
    GROUP(global_poll, HS_GLOBAL_POLL_ROWS)                                                        \
    GROUP(compile_task, HS_COMPILE_TASK_ROWS)                                                      \
    GROUP(flag_values, HS_FLAG_VALUES_ROWS)                                                        \
    GROUP(arguments, HS_ARGUMENTS_ROWS)                                                            \
    GROUP(perf_memory, HS_PERF_MEMORY_ROWS)                                                        \
    GROUP(suspension, HS_SUSPENSION_ROWS)                                                          \
    GROUP(interfaces, HS_INTERFACE_ROWS)                                                           \
    GROUP(class_state, HS_CLASS_STATE_ROWS)                                                        \
    GROUP(committed, HS_COMMITTED_ROWS)                                                            \
    GROUP(cms_free, HS_CMS_FREE_ROWS)                                                              \
    GROUP(loader_classes, HS_LOADER_CLASSES_ROWS)                                                  \
    GROUP(locals, HS_LOCALS_ROWS)                                                                  \
    GROUP(method_counters, HS_METHOD_COUNTERS_ROWS)                                                \
    GROUP(breakpoints, HS_BREAKPOINTS_ROWS)                                                        \
    GROUP(class_tree, HS_CLASS_TREE_ROWS)                                                          \
    GROUP(source_file, HS_SOURCE_FILE_ROWS)                                                        \
    GROUP(field_array, HS_FIELD_ARRAY_ROWS)                                                        \
    GROUP(field_stream, HS_FIELD_STREAM_ROWS)                                                      \
    GROUP(injected_fields, HS_INJECTED_FIELDS_ROWS)                                                \
    GROUP(compact_headers, HS_COMPACT_HEADERS_ROWS)                                                \
    GROUP(primitive_mirror, HS_PRIMITIVE_MIRROR_ROWS)                                              \
    GROUP(global_handles, HS_GLOBAL_HANDLES_ROWS)                                                  \
    GROUP(resolved_references, HS_RESOLVED_REFERENCES_ROWS)                                        \
    GROUP(tlab, HS_TLAB_ROWS)                                                                      \
    GROUP(g1, HS_G1_ROWS)                                                                          \
    GROUP(parallel, HS_PARALLEL_ROWS)                                                              \
    GROUP(contiguous_space, HS_CONTIGUOUS_SPACE_ROWS)                                              \
    GROUP(generations, HS_GENERATIONS_ROWS)                                                        \
    GROUP(serial, HS_SERIAL_ROWS)                                                                  \
    GROUP(cms, HS_CMS_ROWS)                                                                        \
    GROUP(epsilon, HS_EPSILON_ROWS)                                                                \
    GROUP(shenandoah, HS_SHENANDOAH_ROWS)

#define HS_Z_LAYOUT_GROUPS(GROUP)                                                                  \
    GROUP(colours, HS_Z_COLOURS_ROWS)                                                              \
    GROUP(generational_colours, HS_Z_GENERATIONAL_COLOURS_ROWS)                                    \
    GROUP(usage, HS_Z_USAGE_ROWS)                                                                  \
    GROUP(paged, HS_Z_PAGED_ROWS)                                                                  \
    GROUP(pages, HS_Z_PAGES_ROWS)                                                                  \
    GROUP(forwarding, HS_Z_FORWARDING_ROWS)                                                        \
    GROUP(forwarding_table, HS_Z_FORWARDING_TABLE_ROWS)                                            \
    GROUP(generations, HS_Z_GENERATIONS_ROWS)

#define HS_TYPE_OF_FIELD hs_field
#define HS_TYPE_OF_OPTIONAL_FIELD hs_field
#define HS_TYPE_OF_SIZE uint64_t
#define HS_TYPE_OF_LARGE_SIZE uint64_t
#define HS_TYPE_OF_OPTIONAL_SIZE uint64_t
#define HS_TYPE_OF_CONSTANT uint64_t
#define HS_TYPE_OF_OPTIONAL_CONSTANT uint64_t
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators
#define HS_DECLARE_ROW(kind, member, ...) HS_TYPE_OF_##kind member;
#define HS_DECLARE_GROUP(member, ROWS)                                                             \
    struct {                                                                                       \
        const char *missing;                                                                       \
        ROWS(HS_DECLARE_ROW)                                                                       \
    } member;
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    HS_Z_LAYOUT_GROUPS(HS_DECLARE_GROUP)
} hs_z_layout;

typedef struct {
    const char *missing;
    HS_TOP_LEVEL_ROWS(HS_DECLARE_ROW)
    HS_LAYOUT_GROUPS(HS_DECLARE_GROUP)
    hs_z_layout z, x;
    const char *missing_for_compiled_code; /* as a group's `missing` */
    hs_address table_names;                /* where the names lie among libjvm's constant strings */
} hs_layout;

/* Fails only if the tables cannot be read. The names in `missing` are made in `arena`. */
hs_error *hs_layout_read(hs_memory *memory, hs_arena *arena, hs_layout *layout);

#endif
