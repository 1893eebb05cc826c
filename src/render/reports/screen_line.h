/* Lines that take one row of a terminal, whatever text they hold. */
#ifndef HS_RENDER_REPORTS_SCREEN_LINE_H
#define HS_RENDER_REPORTS_SCREEN_LINE_H

#include "base/buffer.h"

/* The most columns that a terminal may need for the text from `start` on. */
size_t hs_line_width(const hs_buffer *out, size_t start);
/* Ends the line that began at `start`. Its control characters become spaces, except for a tab at
 * its start, and "..." stands for what is beyond `columns`. */
void hs_fit_line(hs_buffer *out, size_t start, size_t columns);

#endif
