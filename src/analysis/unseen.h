/* What the input does not show. "No findings" is said only of a JVM that was read whole. */
#ifndef HS_ANALYSIS_UNSEEN_H
#define HS_ANALYSIS_UNSEEN_H

#include "analysis/findings.h"

/* Fills in `unseen` and `blind_spot`. */
void hs_find_unseen(hs_jvm_analysis *jvm);
/* Whether threads are missing from it, although it does not say so. */
bool hs_is_excerpt(const hs_dump *dump);

#endif
