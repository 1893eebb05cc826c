/* Runs the detectors on each JVM. */
#ifndef HS_ANALYSIS_ANALYSIS_H
#define HS_ANALYSIS_ANALYSIS_H

#include "analysis/findings.h"

/* `stuck_after` is in seconds, or 0 for the default. */
hs_error *hs_run_analysis(const hs_dump *const *dumps, size_t count, double stuck_after,
                          hs_analysis **result);

#endif
