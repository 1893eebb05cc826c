/* The vital signs that an analysis needs, as resources of a dump. */
#ifndef HS_WAITS_VITAL_SIGNS_H
#define HS_WAITS_VITAL_SIGNS_H

#include "model/report.h"
#include "waits/kernel_look.h"

/* `look` is NULL for a core. `earlier` may be NULL; else it has the cgroup's counts of a while
 * before. */
void hs_add_vital_signs(hs_dump *dump, const hs_report *report, const hs_vitals *earlier,
                        hs_kernel_look *look);

#endif
