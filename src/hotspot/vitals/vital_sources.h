/* Two sources of vital signs besides the VM's tables: its performance counters, and the variables
 * that only libjvm's symbol table names. A VM may have neither. */
#ifndef HS_HOTSPOT_VITALS_VITAL_SOURCES_H
#define HS_HOTSPOT_VITALS_VITAL_SOURCES_H

#include "hotspot/vm/reader.h"

typedef enum {
    HS_SYMBOL_SAFEPOINT_STATE,
    HS_SYMBOL_CREATION_TIME,
    HS_SYMBOL_VM_EXITED,
    HS_SYMBOL_NEXT_GC_ID,
    HS_SYMBOL_EVENTS,
    HS_SYMBOL_USED_WORDS_8,
    HS_SYMBOL_USED_WORDS_11,
    HS_SYMBOL_SPACE_LIST,
    HS_SYMBOL_CLASS_SPACE_LIST,
    HS_SYMBOL_USED_COUNTER,
    HS_SYMBOL_CLASS_USED_COUNTER,
    HS_SYMBOL_CONTEXT,
    HS_SYMBOL_CLASS_CONTEXT,
    HS_SYMBOL_HEAP_ERRORS,
    HS_SYMBOL_METASPACE_ERRORS,
    HS_SYMBOL_CLASS_SPACE_ERRORS,
    HS_SYMBOL_COUNT
} hs_vital_symbol;

typedef struct {
    const char *name;
    hs_cursor value;
} hs_counter;

typedef struct {
    hs_reader *reader;
    hs_arena arena;
    hs_address symbols[HS_SYMBOL_COUNT]; /* 0 if not found */
    HS_LIST(hs_counter) counters;
} hs_vital_sources;

/* Free its arena afterwards. */
hs_vital_sources hs_open_vital_sources(hs_reader *reader);
/* The sum of the counters whose names match a shell pattern; HS_UNKNOWN if there is none. */
int64_t hs_sum_counters(const hs_vital_sources *sources, const char *pattern);
/* In the arena for results, or NULL. */
const char *hs_counter_text(const hs_vital_sources *sources, const char *name);
/* A C string of the VM's, likewise. One of more than 64 KiB is cut. */
const char *hs_read_c_string(hs_reader *reader, hs_address address);

#endif
