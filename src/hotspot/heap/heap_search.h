/* Finding every instance of a class. This is the one thing whose cost grows with the heap. */
#ifndef HS_HOTSPOT_HEAP_HEAP_SEARCH_H
#define HS_HOTSPOT_HEAP_HEAP_SEARCH_H

#include "hotspot/heap/heap_ranges.h"
#include "hotspot/vm/thread_list.h"

#define HS_WITNESS_COUNT 4

/* Where an object was, and the word of its header that holds its class and any length. */
typedef struct {
    hs_address address;
    uint64_t word;
} hs_witness;

/* A part of the heap that was parsed without a hitch. */
typedef struct {
    hs_range range;
    uint64_t fingerprint;
    hs_witness witnesses[HS_WITNESS_COUNT];
    size_t first_found, found_count;
} hs_scanned_range;

/* Zero-initialise, and set `class_name`. It outlives a reading, so that a second can build on it.
 */
typedef struct {
    const char *class_name; /* subclasses count too */
    hs_arena arena;
    hs_addresses found;
    hs_addresses doubtful; /* reached only from words of a stack, which may be left over */
    hs_map marks;          /* of the objects that tracing has been through */
    HS_LIST(hs_scanned_range) scanned;
    bool has_holes;
    int64_t deadline;
} hs_heap_search;

/* Parses `ranges` object by object, leaving out `skipped`; it sorts both. In a heap that
 * `is_still`, it finds its way past what is no object. False if time ran out, or a part was
 * unreadable. */
bool hs_scan_heap(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped, bool is_still,
                  hs_heap_search *search);
/* Whether a part that was scanned still starts and ends as it did, and has its witnesses. */
bool hs_is_range_unchanged(hs_reader *reader, const hs_scanned_range *part);
/* Follows references from the threads' stacks, past no object that is marked; and with `all_roots`,
 * first from the threads and the classes. False if time or memory ran out. */
bool hs_trace_heap(hs_reader *reader, const hs_java_threads *threads, bool all_roots,
                   hs_heap_search *search);

#endif
