/* What is known of the holders of the locks that threads wait for. */
#ifndef HS_ANALYSIS_GRAPH_LOCK_HOLDERS_H
#define HS_ANALYSIS_GRAPH_LOCK_HOLDERS_H

#include "analysis/findings.h"

/* Sets the `status` of each. */
void hs_judge_lock_holders(hs_jvm_analysis *jvm);
bool hs_is_read_write_lock(const hs_obstacle *obstacle);

#endif
