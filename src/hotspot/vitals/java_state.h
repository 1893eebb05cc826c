/* The vital signs that the JDK's own classes keep in the heap. */
#ifndef HS_HOTSPOT_VITALS_JAVA_STATE_H
#define HS_HOTSPOT_VITALS_JAVA_STATE_H

#include "hotspot/vm/reader.h"
#include "model/report_parts.h"

typedef struct {
    hs_properties properties; /* in order of key */
    hs_usage direct_memory;
    bool is_shutting_down;
    bool is_whole;
} hs_java_state;

hs_java_state hs_read_java_state(hs_reader *reader);

#endif
