/* Whether the VM is letting its threads run: safepoints, and suspension by a debugger. */
#ifndef HS_HOTSPOT_VITALS_RUN_STATE_H
#define HS_HOTSPOT_VITALS_RUN_STATE_H

#include "hotspot/vitals/vital_sources.h"
#include "hotspot/vm/java_thread.h"

/* Fills in the safepoint's state and the counts of Java threads. Returns one that the safepoint
 * waits for, or NULL. */
const hs_java_thread *hs_read_run_state(const hs_vital_sources *sources,
                                        const hs_java_threads *threads, hs_vitals *vitals);

#endif
