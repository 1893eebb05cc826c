/* What info, inspect and histo have read. */
#ifndef HS_MODEL_REPORT_H
#define HS_MODEL_REPORT_H

#include "model/dump.h"
#include "model/report_parts.h"

typedef enum { HS_REPORT_VITALS, HS_REPORT_INSPECTION, HS_REPORT_HISTOGRAM } hs_report_kind;

struct hs_report {
    hs_arena arena;
    hs_report_kind kind;
    hs_source source;
    int64_t pid;
    bool was_paused;
    int64_t pause, collection_wait; /* as in a dump */
    hs_sentences notes, gaps;       /* a gap is a note too */

    hs_vitals vitals;
    int64_t heap_errors, metaspace_errors; /* OutOfMemoryErrors so far, or HS_UNKNOWN */
    hs_flags flags;
    hs_properties properties;

    const char *path;
    HS_LIST(hs_inspected) inspected;

    hs_histogram histogram;
    hs_class_counts classes;
    hs_keepers keepers;
    /* Of small objects that each keep much outside the heap: none or one. */
    hs_keepers buffer_keepers, loader_keepers;
    hs_class_count commonest_loader;
    bool has_sought_keepers;
    int64_t reached_bytes; /* of all that the search for keepers reached */
};

/* NULL when memory runs out. */
hs_report *hs_report_create(hs_report_kind kind, hs_source source, int64_t pid);
/* Each sentence is kept once. */
void hs_report_add_note(hs_report *report, const char *format, ...) HS_PRINTF(2);
void hs_report_add_gap(hs_report *report, const char *format, ...) HS_PRINTF(2);
/* Keeps the longest pause, and adds up the waits. */
void hs_report_count_pause(hs_report *report, int64_t pause, int64_t collection_wait);

#endif
