/* How often the VM has collected, and for how much of the recent time. */
#ifndef HS_HOTSPOT_VITALS_GC_HISTORY_H
#define HS_HOTSPOT_VITALS_GC_HISTORY_H

#include "hotspot/vitals/vital_sources.h"

/* `vitals` already has the uptime. */
void hs_read_gc_history(const hs_vital_sources *sources, hs_vitals *vitals);

#endif
