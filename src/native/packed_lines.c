#include "native/packed_lines.h"

#include "native/debug_files.h"

#include <libdeflate.h>
#include <sys/mman.h>

#define SECTION_LIMIT ((uint64_t)512 << 20)
#define POPULATE_LIMIT ((size_t)8 << 20) /* a section that lies about its size costs no more */

static const char section_names[] = "\0.debug_line\0.debug_line_str";
enum { TABLES_NAME = 1, STRINGS_NAME = TABLES_NAME + sizeof ".debug_line" };
enum { NAMES_SECTION = 1, TABLES_SECTION, STRINGS_SECTION, SECTION_COUNT };

/* The contents of the last two sections follow it. */
typedef struct {
    Elf64_Ehdr file;
    Elf64_Shdr sections[SECTION_COUNT];
    char names[sizeof section_names];
} image_head;

typedef struct {
    const char *bytes; /* NULL if it is missing, or of no use */
    size_t size, unpacked_size;
    bool is_packed;
} source_section;

static source_section find_source(Elf *debug, const char *name)
{
    Elf_Scn *section = hs_find_section(debug, name);
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    Elf64_Chdr header;
    if (!data || !data->d_buf || data->d_size > SECTION_LIMIT)
        return (source_section){0};
    if (!(elf64_getshdr(section)->sh_flags & SHF_COMPRESSED))
        return (source_section){data->d_buf, data->d_size, data->d_size, false};
    if (data->d_size < sizeof header)
        return (source_section){0};
    memcpy(&header, data->d_buf, sizeof header);
    if (header.ch_type != ELFCOMPRESS_ZLIB || header.ch_size > SECTION_LIMIT)
        return (source_section){0};
    return (source_section){(const char *)data->d_buf + sizeof header, data->d_size - sizeof header,
                            header.ch_size, true};
}

static bool unpack(const source_section *source, char *place)
{
    if (!source->is_packed)
        return !source->bytes || memcpy(place, source->bytes, source->size);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool is_whole = decompressor &&
                    libdeflate_zlib_decompress(decompressor, source->bytes, source->size, place,
                                               source->unpacked_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    return is_whole;
}

static Elf64_Shdr describe_section(uint32_t name, uint32_t type, size_t offset, size_t size)
{
    return (Elf64_Shdr){.sh_name = name, .sh_type = type, .sh_offset = offset, .sh_size = size};
}

static void write_head(image_head *head, const Elf64_Ehdr *file, size_t tables_size,
                       size_t strings_size)
{
    head->file = *file;
    head->file.e_phoff = head->file.e_phnum = 0;
    head->file.e_shoff = offsetof(image_head, sections);
    head->file.e_shnum = SECTION_COUNT;
    head->file.e_shstrndx = NAMES_SECTION;
    memcpy(head->names, section_names, sizeof head->names);
    head->sections[NAMES_SECTION] =
        describe_section(0, SHT_STRTAB, offsetof(image_head, names), sizeof head->names);
    head->sections[TABLES_SECTION] =
        describe_section(TABLES_NAME, SHT_PROGBITS, sizeof *head, tables_size);
    head->sections[STRINGS_SECTION] =
        describe_section(STRINGS_NAME, SHT_PROGBITS, sizeof *head + tables_size, strings_size);
}

hs_unpacked_lines hs_unpack_lines(Elf *debug)
{
    source_section tables = find_source(debug, section_names + TABLES_NAME),
                   strings = find_source(debug, section_names + STRINGS_NAME);
    const Elf64_Ehdr *file = tables.is_packed ? elf64_getehdr(debug) : NULL;
    if (!file || file->e_ident[EI_DATA] != ELFDATA2LSB)
        return (hs_unpacked_lines){0};
    size_t size = sizeof(image_head) + tables.unpacked_size + strings.unpacked_size;
    image_head *head =
        mmap(NULL, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | (size <= POPULATE_LIMIT ? MAP_POPULATE : 0), -1, 0);
    if (head == MAP_FAILED)
        return (hs_unpacked_lines){0};
    char *contents = (char *)(head + 1);
    hs_unpacked_lines lines = {NULL, head, size, (const uint8_t *)contents, tables.unpacked_size};
    write_head(head, file, tables.unpacked_size, strings.unpacked_size);
    if (unpack(&tables, contents) && unpack(&strings, contents + tables.unpacked_size))
        lines.elf = elf_memory(lines.image, size);
    return lines;
}

void hs_unpacked_lines_free(hs_unpacked_lines *lines)
{
    elf_end(lines->elf);
    if (lines->image)
        munmap(lines->image, lines->image_size);
    *lines = (hs_unpacked_lines){0};
}
