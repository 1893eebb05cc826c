/* Sorts dumps by JVM, and by time. */
#ifndef HS_ANALYSIS_SERIES_H
#define HS_ANALYSIS_SERIES_H

#include "analysis/findings.h"

/* Adds an entry to `analysis` for each JVM, with its `dumps` and its `dump`. */
void hs_sort_into_series(hs_analysis *analysis, const hs_dump *const *dumps, size_t count);

#endif
