/* The formats of dumps, findings and profiles. */
#ifndef HS_RENDER_FORMATS_H
#define HS_RENDER_FORMATS_H

#include "io/json_writer.h"
#include "render/writer.h"

void hs_render_text(const hs_dump *dump, hs_writer *writer);
/* The three parts of a thread's entry in that text. */
void hs_add_entry_head(const hs_dump *dump, const hs_thread *thread, hs_buffer *out);
void hs_add_entry_stacks(const hs_dump *dump, const hs_thread *thread, hs_buffer *out);
void hs_add_synchronizers(const hs_thread *thread, hs_buffer *out);

void hs_render_json(const hs_dump *dump, hs_writer *writer);
void hs_render_busiest(const hs_dump *dump, hs_writer *writer);
void hs_render_collapsed(const hs_profile *profile, hs_writer *writer);
void hs_render_findings(const hs_analysis *analysis, hs_writer *writer);
void hs_add_finding_text(const hs_jvm_analysis *jvm, const hs_finding *finding, size_t number,
                         hs_buffer *out);
void hs_render_fleet(const hs_analysis *analysis, hs_writer *writer);
/* The member "fleet", if the analysis is of one. */
void hs_json_fleet(hs_json *json, const hs_analysis *analysis, hs_writer *writer);
void hs_render_findings_json(const hs_analysis *analysis, hs_writer *writer);
void hs_render_report_page(const hs_analysis *analysis, hs_writer *writer);
void hs_render_profile_page(const hs_profile *profile, hs_writer *writer);

#endif
