/* The vital signs on one line. */
#ifndef HS_RENDER_REPORTS_VITALS_LINE_H
#define HS_RENDER_REPORTS_VITALS_LINE_H

#include "base/buffer.h"
#include "model/report.h"

/* What is alarming comes first, and what is unknown or does not fit is left out. Either report may
 * be NULL. Returns false if there was nothing to say, and so no line. */
bool hs_add_vitals_line(hs_buffer *out, const hs_dump *dump, const hs_report *report,
                        const hs_report *earlier, size_t columns);

#endif
