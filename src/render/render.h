/* The formats of dumps, findings and profiles. */
#ifndef HS_RENDER_RENDER_H
#define HS_RENDER_RENDER_H

#include "analysis/analysis.h"
#include "base/text.h"
#include "model/profile.h"

/* Text on its way to a sink. After an error, the rest is dropped. */
typedef struct {
    hs_buffer text;
    hs_sink sink;
    hs_error *error;
    hs_arena arena; /* for whatever a format needs meanwhile */
    const hs_view *view;
} hs_writer;

/* Passes the text on, once there is enough of it. */
void hs_writer_flush_some(hs_writer *writer);

/* The threads that the view shows: each alone, or in groups. */
hs_groups hs_shown_threads(hs_writer *writer, const hs_dump *dump);
/* What to say of a dump of which only `shown` is written; NULL if that is all of it. */
const char *hs_describe_narrowing(hs_writer *writer, const hs_dump *dump, const hs_groups *shown);
bool hs_shows_finding(const hs_writer *writer, const hs_finding *finding);

/* Where the dump is from, with the file that it was read from first. */
const char *hs_full_origin(hs_writer *writer, const hs_dump *dump);
/* What a report says of a JVM where it shows no finding. */
const char *hs_verdict_sentence(const hs_case *jvm);
/* What a report is about, in one line with no newline. */
void hs_add_title(hs_writer *writer, const hs_case *jvm, hs_buffer *out);

void hs_render_text(const hs_dump *dump, hs_writer *writer);
void hs_render_json(const hs_dump *dump, hs_writer *writer);
void hs_render_busiest(const hs_dump *dump, hs_writer *writer);
void hs_render_collapsed(const hs_profile *profile, hs_writer *writer);
void hs_render_findings(const hs_analysis *analysis, hs_writer *writer);
void hs_render_findings_json(const hs_analysis *analysis, hs_writer *writer);
void hs_render_report_page(const hs_analysis *analysis, hs_writer *writer);
void hs_render_profile_page(const hs_profile *profile, hs_writer *writer);
/* Counts each stack that the view shows. */
void hs_profile_dump(hs_writer *writer, const hs_dump *dump, hs_profile *profile);

#endif
