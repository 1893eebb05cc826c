/* The lists that readers make for a report. hotstack.h has the types of their items. */
#ifndef HS_MODEL_REPORT_PARTS_H
#define HS_MODEL_REPORT_PARTS_H

#include "model/thread.h"

typedef HS_LIST(hs_flag) hs_flags;
typedef HS_LIST(hs_property) hs_properties;
typedef HS_LIST(hs_class_count) hs_class_counts;
typedef HS_LIST(hs_keeper) hs_keepers;

#define HS_UNKNOWN_USAGE ((hs_usage){HS_UNKNOWN, HS_UNKNOWN, HS_UNKNOWN})

/* Largest first. */
void hs_sort_class_counts(hs_class_counts *classes);

#endif
