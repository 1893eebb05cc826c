/* The first lines of a dump: which VM it is, and in what mode. */
#ifndef HS_HOTSPOT_THREADS_TITLE_H
#define HS_HOTSPOT_THREADS_TITLE_H

#include "hotspot/vm/reader.h"

void hs_read_title(hs_reader *reader);

#endif
