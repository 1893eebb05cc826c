/* The library's hints, with this program's flags added. */
#ifndef CLI_HINTS_H
#define CLI_HINTS_H

#include "base/buffer.h"

/* Appends nothing if the error has no hint. */
void cli_add_hint(hs_buffer *text, const hs_error *error);

#endif
