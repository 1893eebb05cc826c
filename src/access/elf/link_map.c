#include "access/elf/link_map.h"

#include "access/elf/library_identity.h"
#include "access/memory.h"
#include "base/sort.h"

#include <limits.h>

#define LIBRARY_LIMIT 4096
#define DYNAMIC_LIMIT 512

/* link.h: r_map in struct r_debug; l_addr, l_name and l_next in struct link_map. */
enum { FIRST_LINK = 8, LINK_BIAS = 0, LINK_NAME = 8, LINK_NEXT = 24 };

/* Only the program has a DT_DEBUG entry, in which the linker leaves the address of its list. */
hs_address hs_find_link_map(hs_target *target, hs_address base)
{
    hs_library_identity identity;
    if (!hs_identify_loaded(target, base, &identity))
        return 0;
    for (size_t i = 0; i < identity.segment_count; i++) {
        hs_address entry = base - identity.first_address + identity.segments[i].p_vaddr;
        for (int j = 0; identity.segments[i].p_type == PT_DYNAMIC && j < DYNAMIC_LIMIT;
             j++, entry += sizeof(Elf64_Dyn)) {
            Elf64_Dyn item;
            if (!hs_target_read(target, entry, &item, sizeof item) || item.d_tag == DT_NULL)
                break;
            if (item.d_tag == DT_DEBUG)
                return item.d_un.d_ptr;
        }
    }
    return 0;
}

static void add_library(hs_target *target, hs_address bias, const char *path, uint64_t page_size,
                        hs_mappings *files)
{
    hs_library_identity identity;
    if (*path != '/' || !hs_identify_loaded(target, bias, &identity))
        return;
    path = hs_arena_string(&target->arena, path);
    for (const Elf64_Phdr *segment = identity.segments;
         segment < identity.segments + identity.segment_count; segment++) {
        uint64_t slack = segment->p_vaddr % page_size;
        hs_mapping file = {.start = bias + segment->p_vaddr - slack,
                           .file_offset = segment->p_offset - slack,
                           .readable = true,
                           .path = path};
        file.end = file.start + ((slack + segment->p_filesz + page_size - 1) & ~(page_size - 1));
        if (segment->p_type == PT_LOAD && file.start < file.end)
            HS_PUSH(&target->arena, *files, file);
    }
}

void hs_list_linked_files(hs_target *target, hs_address list, uint64_t page_size,
                          hs_mappings *files)
{
    hs_memory memory = {.target = target};
    hs_address link = hs_memory_unsigned(&memory, list + FIRST_LINK, 8);
    for (int i = 0; link && i < LIBRARY_LIMIT;
         i++, link = hs_memory_unsigned(&memory, link + LINK_NEXT, 8)) {
        char path[PATH_MAX];
        hs_memory_string(&memory, hs_memory_unsigned(&memory, link + LINK_NAME, 8), path,
                         sizeof path);
        add_library(target, hs_memory_unsigned(&memory, link + LINK_BIAS, 8), path, page_size,
                    files);
    }
    hs_memory_free(&memory);
    HS_SORT(*files, start);
}
