/* Counting the objects of each class by parsing the heap, garbage and all. */
#ifndef HS_HOTSPOT_CENSUS_CLASS_COUNTS_H
#define HS_HOTSPOT_CENSUS_CLASS_COUNTS_H

#include "hotspot/vm/java_thread.h"
#include "model/report_parts.h"

typedef struct {
    hs_class_counts classes; /* in the scratch arena */
    uint64_t counted_bytes;
    uint64_t lost_bytes; /* in use, but unreadable or no object */
} hs_heap_count;

/* False if this collector's heap cannot be parsed. */
bool hs_count_objects(hs_reader *reader, const hs_java_threads *threads, bool is_still,
                      hs_heap_count *count);

#endif
