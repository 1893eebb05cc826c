#include "native/library.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>

#define START_CODE_SIZE 64
#define IMAGE_LIMIT ((uint64_t)256 << 20)

static Elf *keep(hs_native *native, Elf *elf)
{
    if (elf && elf_kind(elf) == ELF_K_ELF && HS_PUSH(&native->arena, native->elves, elf))
        return elf;
    elf_end(elf);
    return NULL;
}

Elf *hs_open_elf(hs_native *native, int fd)
{
    elf_version(EV_CURRENT);
    Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf)
        elf_cntl(elf, ELF_C_FDREAD);
    hs_close(&fd);
    return keep(native, elf);
}

Elf *hs_open_elf_image(hs_native *native, void *image, size_t size)
{
    elf_version(EV_CURRENT);
    return keep(native, elf_memory(image, size));
}

/* The headers and the unwind table are loaded, so they outlast the file. */
static Elf *rebuild_from_memory(hs_native *native, const hs_library *library)
{
    const hs_library_identity *identity = &library->identity;
    const Elf64_Phdr *end = identity->segments + identity->segment_count,
                     *table = identity->segments;
    while (table < end && table->p_type != PT_GNU_EH_FRAME)
        table++;
    for (const Elf64_Phdr *segment = identity->segments; table < end && segment < end; segment++) {
        if (segment->p_type != PT_LOAD || table->p_vaddr - segment->p_vaddr >= segment->p_filesz ||
            segment->p_offset > IMAGE_LIMIT || segment->p_filesz > IMAGE_LIMIT)
            continue;
        size_t size = segment->p_offset + segment->p_filesz;
        Elf64_Ehdr *image = hs_arena_array(&native->arena, size + HS_PAGE_SIZE, 1);
        if (!image || !hs_target_read(native->memory->target, library->base, image, HS_PAGE_SIZE) ||
            !hs_target_read(native->memory->target, library->bias + segment->p_vaddr,
                            (char *)image + segment->p_offset, segment->p_filesz))
            return NULL;
        image->e_shoff = image->e_shnum = image->e_shstrndx = 0;
        return hs_open_elf_image(native, image, size);
    }
    return NULL;
}

static hs_library *open_library(hs_native *native, const hs_mapping *first)
{
    hs_target *target = native->memory->target;
    hs_library *library = HS_NEW(&native->arena, hs_library);
    if (!library || !HS_PUSH(&native->arena, native->libraries, library))
        return NULL;
    library->path = first->path;
    library->base = first->start;
    int fd = *first->path == '/' ? target->operations->open_mapped(target, first) : -1;
    bool is_elf = fd >= 0 ? hs_identify_file(fd, &library->identity)
                          : hs_identify_loaded(target, first->start, &library->identity);
    library->bias = library->base - library->identity.first_address;
    library->elf = hs_open_elf(native, fd);
    if (is_elf && !library->elf)
        library->elf = rebuild_from_memory(native, library);
    library->unwind_table = library->elf ? dwarf_getcfi_elf(library->elf) : NULL;
    return library;
}

static hs_library *library_at(hs_native *native, hs_address address)
{
    const hs_target *target = native->memory->target;
    const hs_mapping *mapping = hs_mapping_at(&target->mappings, address);
    if (!mapping || !mapping->path[0])
        return NULL;
    mapping = hs_first_mapping(target, mapping);
    hs_library *library = hs_map_get(&native->libraries_by_base, mapping->start);
    return library ? library
                   : hs_map_put(&native->arena, &native->libraries_by_base, mapping->start,
                                open_library(native, mapping));
}

/* Not every kernel gives rules for that code. It is read even if the cache is sealed. */
static bool is_signal_return(hs_memory *memory, hs_address pc)
{
    bool was_sealed = memory->is_sealed;
    memory->is_sealed = false;
    hs_address_space code = hs_memory_address_space(memory);
    bool is_found = memory->target->arch->is_signal_return(&code, pc);
    memory->is_sealed = was_sealed;
    return is_found;
}

static void place_in_library(hs_native *native, const hs_library *library,
                             hs_native_location *location)
{
    hs_routine *routine = location->routine;
    routine->library = hs_arena_string(native->results, hs_base_name(library->path));
    routine->offset = routine->address - library->bias;
    location->is_program_start =
        library->identity.entry && routine->offset - library->identity.entry < START_CODE_SIZE;
    if (library->unwind_table &&
        dwarf_cfi_addrframe(library->unwind_table, location->address - library->bias,
                            &location->rules) == 0)
        dwarf_frame_info(location->rules, NULL, NULL, &location->is_signal_return);
    else
        location->rules = NULL;
}

hs_native_location *hs_native_location_at(hs_native *native, hs_address pc, bool is_return_address)
{
    uint64_t key = 2 * pc + is_return_address;
    hs_native_location *location = hs_map_get(&native->locations, key);
    if (location)
        return location;
    hs_routine *routine = HS_NEW(native->results, hs_routine);
    if (!routine || !(location = hs_map_put(&native->arena, &native->locations, key,
                                            HS_NEW(&native->arena, hs_native_location))))
        return NULL;
    *location = (hs_native_location){
        .address = pc - is_return_address, .routine = routine, .line = HS_UNKNOWN};
    routine->address = pc;
    hs_library *library = library_at(native, location->address);
    if (library && HS_PUSH(&native->arena, library->locations, location))
        place_in_library(native, library, location);
    /* A debug server does not list the vDSO, so this code may be in no library. */
    if (!location->rules || location->is_signal_return)
        location->is_signal_return = is_signal_return(native->memory, pc);
    if (location->is_signal_return) {
        routine->name = "<signal handler called>";
        routine->offset = 0;
        location->rank = INT_MAX; /* no symbol is to rename it */
    }
    return location;
}

void hs_native_free(hs_native *native)
{
    HS_EACH (library, native->libraries) {
        HS_EACH (location, (*library)->locations)
            free((*location)->rules);
        if ((*library)->unwind_table)
            dwarf_cfi_end((*library)->unwind_table);
    }
    HS_EACH (elf, native->elves)
        elf_end(*elf);
    hs_arena_free(&native->arena);
}
