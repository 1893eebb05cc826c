/* One reading of a VM. What it caches holds only while the VM stands still. */
#ifndef HS_HOTSPOT_VM_READER_H
#define HS_HOTSPOT_VM_READER_H

#include "hotspot/vm/vm.h"
#include "model/thread.h"

#define HS_CODE_HEAP_LIMIT 8

typedef struct {
    hs_address address, low, high, segment_map;
    unsigned shift;
} hs_code_heap;

/* No object's address. It stands for a reference that cannot be followed: better that than a copy
 * that is out of date. */
#define HS_UNRESOLVED ((hs_address)1)

typedef enum {
    HS_Z_NONE,
    HS_Z_UNREADABLE, /* the tables lack its masks */
    HS_Z_PAGED,      /* JDK 11 and 12 */
    HS_Z_SINGLE,     /* one generation, which counts as the old one */
    HS_Z_GENERATIONAL
} hs_z_kind;

/* zGenerationId.hpp has the same numbers. */
typedef enum { HS_Z_YOUNG = 0, HS_Z_OLD = 1, HS_Z_GENERATION_COUNT } hs_z_generation;

typedef struct {
    hs_z_kind kind;
    const hs_z_layout *layout;
    uint64_t good_mask, bad_mask, offset_mask;
    hs_address page_table, forwarding_tables[HS_Z_GENERATION_COUNT]; /* 0 if not found */
    bool is_probing_checked, is_probing_wrong; /* the order in which a forwarding is searched */
} hs_z_state;

typedef struct {
    bool compressed_oops, compressed_classes, compact_headers, is_shenandoah;
    bool has_brooks_pointer; /* Shenandoah of JDK 12: the word before an object leads to its copy */
    hs_address oop_base, klass_base;
    unsigned oop_shift, klass_shift, header_klass_shift;
    uint64_t length_offset; /* of an array */
    uint64_t mirror_klass_offset;
    hs_z_state z;
} hs_heap_format;

typedef struct hs_value_reader hs_value_reader;

typedef struct hs_walk hs_walk;

/* Is shown each stack once its frames are described, while the walk still has their places. */
typedef struct {
    void (*observe)(void *context, const hs_walk *walk, const hs_thread *model);
    void *context;
} hs_stack_observer;

typedef struct {
    hs_vm *vm;
    const hs_layout *layout;
    hs_arena *results; /* the caller's: names, frames and threads are made there */
    hs_arena scratch;
    hs_heap_format heap;
    hs_code_heap code_heaps[HS_CODE_HEAP_LIMIT];
    size_t code_heap_count;
    hs_address interpreter_start, interpreter_end, call_stub_return;
    size_t depth_limit;
    int64_t deadline;          /* after which no more stacks are walked */
    bool has_left_out_threads; /* because the pause was over; the reading is then of no use */
    bool has_monitor_table;
    bool wants_mounted_frames; /* also where jstack leaves them out */
    bool wants_allocations;    /* as jstack -e */
    hs_value_reader *locals;   /* NULL unless the values of frames are wanted */
    hs_stack_observer observer;
    /* A dump shows running code where it will next be recorded, as the JVM's own does. A profile
     * that did so would give one inlined method the time of another. */
    bool is_profiling;
    size_t coarse_frames;         /* running ones whose method has records only at safepoints */
    size_t unresolved;            /* objects that could not be found */
    size_t loss_count;            /* also of those that were noted before */
    HS_LIST(const char *) losses; /* a sentence for each check that this VM has failed */
    hs_map classes, declared_fields, fields, modules, methods, blobs, compiled_sites,
        interpreted_sites, variables, scope_locals, object_fields, collections;
} hs_reader;

/* Notes, once, what is lost because the VM is not as expected. `sentence` lasts for the reading. */
void hs_lose(hs_reader *reader, const char *sentence);
/* Notes, once, that `consequence` follows from the lack of a name in the VM's tables. */
void hs_lose_to_missing_name(hs_reader *reader, const char *name, const char *consequence);
void hs_reader_free(hs_reader *reader);

/* Whether a group of the layout can be read, given its `missing`. If not, the loss is noted. */
static inline bool hs_require(hs_reader *reader, const char *missing, const char *consequence)
{
    if (missing)
        hs_lose_to_missing_name(reader, missing, consequence);
    return !missing;
}

#endif
