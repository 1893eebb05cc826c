/* What all formats share: the output, and the choice of what a view shows. */
#ifndef HS_RENDER_WRITER_H
#define HS_RENDER_WRITER_H

#include "analysis/findings.h"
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
/* Passes on the rest, and frees what the writer holds. Gives its first error. */
hs_error *hs_writer_finish(hs_writer *writer);

/* The threads that the view shows: each alone, or in groups. */
hs_groups hs_shown_threads(hs_writer *writer, const hs_dump *dump);
/* What to say of a dump of which only `shown` is written; NULL if that is all of it. */
const char *hs_describe_narrowing(hs_writer *writer, const hs_dump *dump, const hs_groups *shown);
bool hs_shows_finding(const hs_writer *writer, const hs_finding *finding);
/* Counts each stack that the view shows. */
void hs_profile_dump(hs_writer *writer, const hs_dump *dump, hs_profile *profile);

#endif
