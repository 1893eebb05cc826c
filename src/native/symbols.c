#include "native/symbols.h"

#include "access/elf/exports.h"
#include "base/sort.h"
#include "base/text.h"
#include "native/debug_files.h"
#include "native/source_lines.h"

#include <libiberty/demangle.h>

#define NAME_LIMIT 1024
#define EXPORT_LIMIT ((uint64_t)1 << 20)
#define BLOCK_SIZE 1024
#define BLOCK_COUNT 16384

/* Which blocks of a library's code may have a location. That rules out most symbols at a glance. */
typedef struct {
    uint64_t bits[BLOCK_COUNT / 64];
} block_filter;

static void fill_filter(block_filter *filter, const hs_library *library)
{
    *filter = (block_filter){0};
    HS_EACH (location, library->locations) {
        uint64_t block = ((*location)->address - library->bias) / BLOCK_SIZE % BLOCK_COUNT;
        filter->bits[block / 64] |= UINT64_C(1) << block % 64;
    }
}

static bool has_block_of(const block_filter *filter, uint64_t address)
{
    uint64_t block = address / BLOCK_SIZE % BLOCK_COUNT;
    return filter->bits[block / 64] >> block % 64 & 1;
}

static bool may_have_location(const block_filter *filter, const Elf64_Sym *symbol)
{
    return symbol->st_size > BLOCK_SIZE || has_block_of(filter, symbol->st_value) ||
           has_block_of(filter, symbol->st_value + symbol->st_size - 1);
}

/* The index of the first location within the symbol, or the count of locations. */
static size_t first_location_in(const hs_library *library, const Elf64_Sym *symbol)
{
    size_t low = 0, count = library->locations.count;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF)
        return count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (library->locations.items[middle]->address - library->bias < symbol->st_value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count &&
                   library->locations.items[low]->address - library->bias - symbol->st_value <
                       symbol->st_size
               ? low
               : count;
}

/* Of several names for one function, people know the exported one with the fewest underscores; and
 * of those, the one that is not a weak alias. */
static void offer(hs_native *native, const hs_library *library, size_t index,
                  const Elf64_Sym *symbol, const char *name)
{
    int binding = ELF64_ST_BIND(symbol->st_info);
    int rank = 4 * NAME_LIMIT * (1 + (binding != STB_LOCAL)) -
               2 * (int)(strspn(name, "_") % NAME_LIMIT) + (binding == STB_GLOBAL);
    for (; *name && index < library->locations.count; index++) {
        hs_native_location *location = library->locations.items[index];
        if (location->address - library->bias - symbol->st_value >= symbol->st_size)
            break;
        if (rank <= location->rank)
            continue;
        size_t length = strcspn(name, "@");
        location->rank = rank;
        location->routine->name =
            hs_arena_text(native->results, name, length < NAME_LIMIT ? length : NAME_LIMIT);
        location->routine->offset = location->routine->address - library->bias - symbol->st_value;
    }
}

static bool read_table(hs_native *native, const hs_library *library, Elf *elf, const char *table)
{
    Elf_Scn *section = hs_find_section(elf, table);
    const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    if (!data || !data->d_buf || data->d_type != ELF_T_SYM)
        return false;
    const Elf64_Sym *symbols = data->d_buf;
    block_filter filter;
    fill_filter(&filter, library);
    for (size_t i = 0; i < data->d_size / sizeof *symbols; i++) {
        if (!may_have_location(&filter, &symbols[i]))
            continue;
        size_t index = first_location_in(library, &symbols[i]);
        const char *name =
            index < library->locations.count
                ? elf_strptr(elf, elf64_getshdr(section)->sh_link, symbols[i].st_name)
                : NULL;
        if (name)
            offer(native, library, index, &symbols[i], name);
    }
    return true;
}

/* Linkers put the names right after the symbols, which tells how many there are. */
static void read_loaded_exports(hs_native *native, const hs_library *library)
{
    hs_exports exports;
    if (!hs_exports_open(native->memory, library->base, &exports))
        return;
    uint64_t count = (exports.strings - exports.symbols) / sizeof(Elf64_Sym);
    Elf64_Sym symbol;
    for (uint64_t i = 0; i < count && count < EXPORT_LIMIT &&
                         hs_memory_read(native->memory, exports.symbols + i * sizeof symbol,
                                        &symbol, sizeof symbol);
         i++) {
        size_t index = first_location_in(library, &symbol);
        if (index == library->locations.count)
            continue;
        char name[NAME_LIMIT];
        hs_memory_string(native->memory, exports.strings + symbol.st_name, name, sizeof name);
        offer(native, library, index, &symbol, name);
    }
}

static void add_piece(const char *piece, size_t length, void *text)
{
    if (((hs_buffer *)text)->length < NAME_LIMIT)
        hs_buffer_add(text, piece, length);
}

static void finish_name(hs_native *native, const hs_native_location *location)
{
    hs_routine *routine = location->routine;
    HS_AUTO_BUFFER hs_buffer text = {0};
    if (routine->name &&
        cplus_demangle_v3_callback(routine->name, DMGL_PARAMS | DMGL_ANSI, add_piece, &text))
        routine->name = hs_arena_string(native->results, hs_buffer_text(&text));
}

static bool is_compressed(Elf *debug)
{
    Elf_Scn *section = hs_find_section(debug, ".debug_info");
    return section && elf64_getshdr(section)->sh_flags & SHF_COMPRESSED;
}

static void name_library(hs_native *native, hs_library *library, hs_line_effort effort)
{
    library->named_count = library->locations.count;
    HS_SORT_POINTERS(library->locations, address);
    Elf *debug = hs_find_section(library->elf, ".debug_line") ? library->elf
                                                              : hs_open_debug_file(native, library);
    if (!read_table(native, library, library->elf, ".symtab") &&
        !read_table(native, library, debug, ".symtab")) {
        read_table(native, library, hs_unpack_debug_data(native, library), ".symtab");
        if (!read_table(native, library, library->elf, ".dynsym"))
            read_loaded_exports(native, library);
    }
    if (effort == HS_ALL_LINES || !is_compressed(debug))
        hs_read_source_lines(native, library, debug);
    HS_EACH (location, library->locations)
        finish_name(native, *location);
}

void hs_name_locations(hs_native *native, hs_line_effort effort)
{
    HS_EACH (library, native->libraries)
        if ((*library)->locations.count > (*library)->named_count)
            name_library(native, *library, effort);
}
