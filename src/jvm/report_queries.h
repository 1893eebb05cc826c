/* What the functions that give a report share. */
#ifndef HS_JVM_REPORT_QUERIES_H
#define HS_JVM_REPORT_QUERIES_H

#include "jvm/jvm.h"
#include "model/report.h"

hs_error *hs_new_jvm_report(const hs_jvm *jvm, hs_report_kind kind, hs_report **report);
hs_error *hs_run_report_query(hs_jvm *jvm, hs_query *query, hs_report *report);
/* Gives `error` back. If there is one, the report is freed. */
hs_error *hs_drop_report_on_error(hs_report **report, hs_error *error);

#endif
