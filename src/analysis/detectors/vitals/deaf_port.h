/* What other detectors need to know of a port that is not served. */
#ifndef HS_ANALYSIS_DETECTORS_VITALS_DEAF_PORT_H
#define HS_ANALYSIS_DETECTORS_VITALS_DEAF_PORT_H

#include "analysis/summary.h"

/* Whether connections wait on some port, and no acceptor is seen to be the cause. */
bool hs_has_unexplained_backlog(const hs_jvm_analysis *jvm);

#endif
