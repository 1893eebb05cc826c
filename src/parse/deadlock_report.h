/* The JVM's own reports of deadlocks. They name owners that the stacks do not show. */
#ifndef HS_PARSE_DEADLOCK_REPORT_H
#define HS_PARSE_DEADLOCK_REPORT_H

#include "model/dump.h"

/* An entry of a report. */
typedef struct {
    const char *name, *holder; /* the latter perhaps only up to a newline */
    bool has_whole_name;
    hs_wait wait;
} hs_reported_wait;

/* The entries of all reports of one dump. The list lives in `scratch`, and its strings in the dump.
 */
typedef HS_LIST(hs_reported_wait) hs_reported_waits;

void hs_begin_report(hs_arena *scratch, hs_reported_waits *reported);
void hs_take_report_line(hs_arena *scratch, hs_reported_waits *reported, hs_dump *dump, char *line);
/* Gives the reported threads their waits and owners. Returns the first thread of each report. */
hs_threads hs_apply_reports(hs_arena *scratch, const hs_reported_waits *reported, hs_dump *dump);

#endif
