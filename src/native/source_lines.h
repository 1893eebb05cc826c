/* The source files and lines of a library's locations. */
#ifndef HS_NATIVE_SOURCE_LINES_H
#define HS_NATIVE_SOURCE_LINES_H

#include "native/library.h"

/* The locations must be sorted by address. `debug` has the library's debug data, or is NULL. */
void hs_read_source_lines(hs_native *native, const hs_library *library, Elf *debug);

#endif
