/* Unpacking only the line tables of compressed debug data. libdw unpacks every section before it
 * answers, which for the C library is seven times as much. */
#ifndef HS_NATIVE_PACKED_LINES_H
#define HS_NATIVE_PACKED_LINES_H

#include <libelf.h>

/* An ELF file in memory, with .debug_line and the names of its files. */
typedef struct {
    Elf *elf; /* NULL if the tables were not compressed with zlib, or could not be unpacked */
    void *image;
    size_t image_size;
    const uint8_t *tables;
    size_t tables_size;
} hs_unpacked_lines;

/* `debug` may be NULL. */
hs_unpacked_lines hs_unpack_lines(Elf *debug);
void hs_unpacked_lines_free(hs_unpacked_lines *lines);

#endif
