/* Which of a library's DWARF line tables covers an address. Without this, that takes .debug_info,
 * which is several times larger. What the table says of the address is left to libdw. */
#ifndef HS_NATIVE_LINE_TABLE_H
#define HS_NATIVE_LINE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HS_NO_LINE_TABLE UINT64_MAX

typedef struct {
    uint64_t address; /* as in the file */
    uint64_t table;   /* its offset in the section, or HS_NO_LINE_TABLE */
} hs_line_request;

/* Fills in `requests`, which are sorted by address, from the bytes of .debug_line. False if it has
 * met a table that is damaged, or of an unknown kind. */
bool hs_find_line_tables(const uint8_t *section, size_t size, hs_line_request *requests,
                         size_t count);

#endif
