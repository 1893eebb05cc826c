#include "access/elf/library_identity.h"

#include "access/elf/elf_notes.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define NOTES_LIMIT 4096

typedef struct {
    hs_target *target; /* NULL for a file */
    hs_address base;
    int fd;
} source;

static bool read_at(const source *from, uint64_t offset, void *data, size_t size)
{
    return from->target
               ? hs_target_read(from->target, from->base + offset, data, size)
               : offset < INT64_MAX && pread(from->fd, data, size, (off_t)offset) == (ssize_t)size;
}

static void read_build_id(const source *from, const Elf64_Phdr *segment,
                          hs_library_identity *identity)
{
    uint8_t bytes[NOTES_LIMIT];
    size_t size = segment->p_filesz < sizeof bytes ? segment->p_filesz : sizeof bytes;
    if (!read_at(from,
                 from->target ? segment->p_vaddr - identity->first_address : segment->p_offset,
                 bytes, size))
        return;
    hs_cursor notes = hs_cursor_at(bytes, size, 0);
    for (hs_elf_note note; hs_next_elf_note(&notes, &note);)
        if (note.type == NT_GNU_BUILD_ID && hs_equal(note.owner, "GNU"))
            for (size_t i = 0; i < note.content.size && i < HS_BUILD_ID_LIMIT; i++)
                snprintf(identity->build_id + 2 * i, 3, "%02x", note.content.data[i]);
}

/* They nearly always follow the ELF header. patchelf moves them into a segment of their own, whose
 * distance from the header is not the same in memory as in the file. */
static uint64_t locate_program_headers(const source *from, uint64_t file_offset)
{
    const hs_mappings *mappings = from->target ? &from->target->mappings : NULL;
    const hs_mapping *first = mappings ? hs_mapping_at(mappings, from->base) : NULL;
    for (const hs_mapping *part = first;
         part && part < mappings->items + mappings->count && part - first < HS_SEGMENT_LIMIT;
         part++)
        if (part->readable && hs_equal(part->path, first->path) &&
            file_offset - part->file_offset < part->end - part->start)
            return part->start - from->base + file_offset - part->file_offset;
    return file_offset;
}

static bool identify(const source *from, hs_library_identity *identity)
{
    Elf64_Ehdr header;
    *identity = (hs_library_identity){0};
    if (!read_at(from, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phnum > HS_SEGMENT_LIMIT ||
        !read_at(from, locate_program_headers(from, header.e_phoff), identity->segments,
                 header.e_phnum * sizeof(Elf64_Phdr)))
        return false;
    identity->entry = header.e_entry;
    identity->segment_count = header.e_phnum;
    for (size_t i = header.e_phnum; i-- > 0;)
        if (identity->segments[i].p_type == PT_LOAD)
            identity->first_address =
                identity->segments[i].p_vaddr - identity->segments[i].p_offset;
    for (size_t i = 0; i < header.e_phnum; i++)
        if (identity->segments[i].p_type == PT_NOTE)
            read_build_id(from, &identity->segments[i], identity);
    return true;
}

bool hs_identify_loaded(hs_target *target, hs_address base, hs_library_identity *identity)
{
    return identify(&(source){.target = target, .base = base}, identity);
}

bool hs_identify_file(int fd, hs_library_identity *identity)
{
    return identify(&(source){.fd = fd}, identity);
}

bool hs_is_same_library(const hs_library_identity *loaded, const hs_library_identity *file)
{
    if (loaded->build_id[0])
        return hs_equal(loaded->build_id, file->build_id);
    return memcmp(loaded->segments, file->segments, sizeof file->segments) == 0;
}

int hs_keep_if_loaded(hs_target *target, const hs_mapping *mapping, int fd)
{
    hs_library_identity loaded, file;
    bool is_library = hs_identify_loaded(target, mapping->start, &loaded);
    if (is_library && fd >= 0 && hs_identify_file(fd, &file) && hs_is_same_library(&loaded, &file))
        return fd;
    hs_close(&fd);
    if (is_library)
        HS_PUSH(
            &target->arena, target->notes,
            hs_arena_format(&target->arena,
                            "the file %s is missing or differs: only its exported names are known",
                            mapping->path));
    return -1;
}

const hs_mapping *hs_first_mapping(const hs_target *target, const hs_mapping *mapping)
{
    /* Some linkers put two segments into the first page, which is then mapped twice. */
    for (const hs_mapping *before = mapping;
         before-- > target->mappings.items && mapping - before < HS_SEGMENT_LIMIT;) {
        if (mapping->file_offset == 0 &&
            (before->end != mapping->start || before->file_offset != 0))
            break;
        if (mapping->path[0] && hs_equal(before->path, mapping->path))
            mapping = before;
    }
    return mapping;
}
