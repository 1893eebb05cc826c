/* What every report says of how it was read. */
#ifndef HS_QUERY_REPORT_NOTES_H
#define HS_QUERY_REPORT_NOTES_H

#include "model/report.h"
#include "snapshot/snapshot.h"

/* What `reader` could not find or check. */
void hs_note_reader(const hs_reader *reader, hs_report *report);
/* The same for the snapshot's own reader, with the pause and the target's notes. Fails if memory
 * has run out. */
hs_error *hs_finish_report(const hs_snapshot *snapshot, hs_report *report);

#endif
