/* Each kind of report as text, and as the members of a JSON object. */
#ifndef HS_RENDER_REPORTS_REPORT_FORMATS_H
#define HS_RENDER_REPORTS_REPORT_FORMATS_H

#include "io/json_writer.h"
#include "model/report.h"
#include "render/writer.h"

void hs_render_vitals(const hs_report *report, hs_writer *writer);
void hs_render_class_table(const hs_report *report, hs_writer *writer);
void hs_render_keepers(const hs_report *report, hs_writer *writer);
void hs_json_vitals(hs_json *json, const hs_report *report);
void hs_json_histogram(hs_json *json, const hs_report *report, hs_writer *writer);

#endif
