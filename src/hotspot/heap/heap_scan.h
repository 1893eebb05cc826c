/* Finding the instances of a class by parsing the heap. */
#ifndef HS_HOTSPOT_HEAP_HEAP_SCAN_H
#define HS_HOTSPOT_HEAP_HEAP_SCAN_H

#include "hotspot/heap/heap_search.h"

/* Parses `ranges` object by object, leaving out `skipped`; it sorts both. In a heap that
 * `is_still`, it finds its way past what is no object. False if time ran out, or a part was
 * unreadable. */
bool hs_scan_heap(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped, bool is_still,
                  hs_heap_search *search);
/* Whether a part that was scanned still starts and ends as it did, and has its sampled headers. */
bool hs_is_range_unchanged(hs_reader *reader, const hs_scanned_range *part);

#endif
