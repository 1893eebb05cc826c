/* A library's line tables: as they are, or compressed within an ELF file. */
#include "base/file.h"
#include "fuzz.h"
#include "native/line_table.h"
#include "native/packed_lines.h"

#include <elf.h>
#include <stdlib.h>

static void search(const uint8_t *tables, size_t size)
{
    hs_line_request requests[32];
    for (size_t i = 0; i < HS_COUNT(requests); i++)
        requests[i].address = 0x1000 + 0x40 * i * i;
    hs_find_line_tables(tables, size, requests, HS_COUNT(requests));
    for (size_t i = 0; i < HS_COUNT(requests); i++)
        if (requests[i].table != HS_NO_LINE_TABLE && requests[i].table >= size)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0) {
        search(data, size);
        return 0;
    }
    HS_AUTO_FD int file = fuzz_file(data, size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    hs_unpacked_lines lines = hs_unpack_lines(elf && elf_kind(elf) == ELF_K_ELF ? elf : NULL);
    if (lines.elf)
        search(lines.tables, lines.tables_size);
    hs_unpacked_lines_free(&lines);
    elf_end(elf);
    return 0;
}
