/* How full the VM's own memory is: metaspace and the code cache. */
#ifndef HS_HOTSPOT_VITALS_NATIVE_USAGE_H
#define HS_HOTSPOT_VITALS_NATIVE_USAGE_H

#include "hotspot/vitals/vital_sources.h"

/* Metaspace includes the class space. False if it had to take the counters, which the VM brings up
 * to date only when it collects. */
bool hs_read_metaspace_usage(const hs_vital_sources *sources, hs_vitals *vitals);
hs_usage hs_read_code_cache_usage(hs_reader *reader);

#endif
