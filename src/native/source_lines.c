#include "native/source_lines.h"

#include "base/text.h"
#include "native/debug_files.h"
#include "native/line_table.h"
#include "native/packed_lines.h"

static Dwarf *open_dwarf(Elf *elf)
{
    Dwarf *dwarf =
        hs_find_section(elf, ".debug_line") ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    /* libdw would open a shared file of strings by whatever path the library names. Lines need
     * only a directory from it, which is not shown. */
    if (dwarf)
        dwarf_setalt(dwarf, dwarf);
    return dwarf;
}

static void take_line(hs_native *native, hs_native_location *location, Dwarf_Line *line)
{
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    if (file && dwarf_lineno(line, &location->line) == 0)
        location->routine->file = hs_arena_string(native->results, hs_base_name(file));
}

/* Not every compiler writes the table of address ranges. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit))
        return true;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

static void read_by_units(hs_native *native, const hs_library *library, Elf *debug)
{
    Dwarf *dwarf = open_dwarf(debug);
    if (!dwarf)
        return;
    HS_EACH (location, library->locations) {
        Dwarf_Die unit;
        Dwarf_Addr address = (*location)->address - library->bias;
        if (find_unit(dwarf, address, &unit))
            take_line(native, *location, dwarf_getsrc_die(&unit, address));
    }
    dwarf_end(dwarf);
}

/* The last row that is not beyond `address`, unless that ends a sequence. */
static Dwarf_Line *find_row(Dwarf_Lines *rows, size_t count, Dwarf_Addr address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        Dwarf_Addr found;
        if (dwarf_lineaddr(dwarf_onesrcline(rows, middle), &found) == 0 && found <= address)
            low = middle + 1;
        else
            high = middle;
    }
    Dwarf_Line *row = low ? dwarf_onesrcline(rows, low - 1) : NULL;
    bool is_end;
    return row && dwarf_lineendsequence(row, &is_end) == 0 && !is_end ? row : NULL;
}

/* False if a table cannot be read by itself, as when it has its names from .debug_str. */
static bool read_requested(hs_native *native, const hs_library *library, Dwarf *dwarf,
                           const hs_line_request *requests)
{
    for (size_t i = 0; i < library->locations.count; i++) {
        Dwarf_Off next;
        Dwarf_CU *unit = NULL;
        Dwarf_Files *files;
        Dwarf_Lines *rows;
        size_t count;
        if (requests[i].table == HS_NO_LINE_TABLE)
            continue;
        if (dwarf_next_lines(dwarf, requests[i].table, &next, &unit, &files, NULL, &rows, &count))
            return false;
        take_line(native, library->locations.items[i], find_row(rows, count, requests[i].address));
    }
    return true;
}

static bool read_by_tables(hs_native *native, const hs_library *library,
                           const hs_unpacked_lines *lines)
{
    size_t count = library->locations.count;
    hs_line_request *requests = hs_arena_array(&native->arena, count, sizeof *requests);
    for (size_t i = 0; requests && i < count; i++)
        requests[i].address = library->locations.items[i]->address - library->bias;
    if (!requests || !hs_find_line_tables(lines->tables, lines->tables_size, requests, count))
        return false;
    Dwarf *dwarf = open_dwarf(lines->elf);
    bool is_read = dwarf && read_requested(native, library, dwarf, requests);
    dwarf_end(dwarf);
    return is_read;
}

void hs_read_source_lines(hs_native *native, const hs_library *library, Elf *debug)
{
    hs_unpacked_lines lines = hs_unpack_lines(debug);
    bool is_read = lines.elf && read_by_tables(native, library, &lines);
    hs_unpacked_lines_free(&lines);
    if (!is_read)
        read_by_units(native, library, debug);
}
