/* Names and source lines for native addresses. */
#ifndef HS_NATIVE_SYMBOLS_H
#define HS_NATIVE_SYMBOLS_H

#include "native/library.h"

/* Unpacking compressed line tables can cost more than all the rest of a dump. */
typedef enum { HS_CHEAP_LINES, HS_ALL_LINES } hs_line_effort;

/* Names all locations at once: one pass over each symbol table is cheaper than an index of it. */
void hs_name_locations(hs_native *native, hs_line_effort effort);

#endif
