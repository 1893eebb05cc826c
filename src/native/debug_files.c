#include "native/debug_files.h"

#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <zlib.h>

#define DEBUG_DIRECTORY "/usr/lib/debug"
#define UNPACKED_LIMIT ((size_t)64 << 20)

Elf_Scn *hs_find_section(Elf *elf, const char *name)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        const char *found = header ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (found && header->sh_type != SHT_NOBITS && hs_equal(found, name))
            return section;
    }
    return NULL;
}

static bool has_checksum(Elf *elf, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/* A debug container may have the debug files that the JVM's own lacks. */
static Elf *open_if_matching(hs_native *native, const hs_library *library, const char *path,
                             GElf_Word checksum)
{
    hs_target *target = native->memory->target;
    const char *build_id = library->identity.build_id;
    for (int is_ours = 0; is_ours <= 1; is_ours++) {
        int fd = is_ours ? hs_open_regular(path) : target->operations->open_path(target, path);
        hs_library_identity identity;
        bool is_elf = fd >= 0 && hs_identify_file(fd, &identity);
        Elf *elf = hs_open_elf(native, fd);
        if (elf && is_elf &&
            (*build_id ? hs_equal(build_id, identity.build_id) : has_checksum(elf, checksum)))
            return elf;
    }
    return NULL;
}

Elf *hs_open_debug_file(hs_native *native, const hs_library *library)
{
    hs_arena *arena = &native->arena;
    const char *id = library->identity.build_id;
    Elf *found =
        *id ? open_if_matching(
                  native, library,
                  hs_arena_format(arena, DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2), 0)
            : NULL;
    GElf_Word checksum = 0;
    const char *link =
        found || !library->elf ? NULL : dwelf_elf_gnu_debuglink(library->elf, &checksum);
    int length = (int)(hs_base_name(library->path) - library->path);
    static const char *const affixes[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_DIRECTORY, ""}};
    for (size_t i = 0; link && !found && i < HS_COUNT(affixes); i++)
        found = open_if_matching(native, library,
                                 hs_arena_format(arena, "%s%.*s%s%s", affixes[i][0], length,
                                                 library->path, affixes[i][1], link),
                                 checksum);
    return found;
}

Elf *hs_unpack_debug_data(hs_native *native, const hs_library *library)
{
    Elf_Scn *section = hs_find_section(library->elf, ".gnu_debugdata");
    const Elf_Data *packed = section ? elf_rawdata(section, NULL) : NULL;
    for (size_t room = (size_t)1 << 20; packed && packed->d_buf && room <= UNPACKED_LIMIT;
         room *= 4) {
        uint8_t *image = hs_arena_array(&native->arena, room, 1);
        uint64_t memory_limit = 2 * UNPACKED_LIMIT;
        size_t taken = 0, size = 0;
        lzma_ret outcome =
            image ? lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed->d_buf, &taken,
                                              packed->d_size, image, &size, room)
                  : LZMA_MEM_ERROR;
        if (outcome != LZMA_BUF_ERROR)
            return outcome == LZMA_OK ? hs_open_elf_image(native, image, size) : NULL;
    }
    return NULL;
}
