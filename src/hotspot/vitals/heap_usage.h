/* How full the heap is, under each collector. */
#ifndef HS_HOTSPOT_VITALS_HEAP_USAGE_H
#define HS_HOTSPOT_VITALS_HEAP_USAGE_H

#include "hotspot/vitals/vital_sources.h"

/* Fills in the heap's usage and the collector's name. */
void hs_read_heap_usage(const hs_vital_sources *sources, hs_vitals *vitals);

#endif
