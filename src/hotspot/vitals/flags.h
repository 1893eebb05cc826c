/* How the VM was started: its -XX flags and its arguments. */
#ifndef HS_HOTSPOT_VITALS_FLAGS_H
#define HS_HOTSPOT_VITALS_FLAGS_H

#include "hotspot/vm/reader.h"
#include "model/report_parts.h"

/* Those that a user set, then those that the VM chose, then the rest; each in order of name. */
hs_flags hs_read_flags(hs_reader *reader);
/* NULL follows the last. It is NULL itself if they cannot be read. */
const char **hs_read_arguments(hs_reader *reader);

#endif
