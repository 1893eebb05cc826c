/* The JVM's own reports of deadlocks. They name owners that the stacks do not show. */
#ifndef HS_PARSE_REPORT_H
#define HS_PARSE_REPORT_H

#include "parse/builder.h"

void hs_begin_report(hs_builder *builder);
void hs_take_report_line(hs_builder *builder, char *line);
/* Gives the reported threads their waits and owners, and lists the first of each report. */
void hs_apply_reports(hs_builder *builder, hs_threads *starts);

#endif
