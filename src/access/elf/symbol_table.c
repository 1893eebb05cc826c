#include "access/elf/symbol_table.h"

#include "access/elf/library_identity.h"
#include "base/text.h"

#include <libelf.h>

typedef struct {
    const char *const *names;
    hs_address *addresses;
    size_t count;
    hs_address bias;
    uint64_t lengths; /* a bit for that of each name, which rules out most symbols */
} search;

static void search_section(const search *state, Elf *elf, Elf_Scn *section)
{
    const Elf64_Shdr *header = elf64_getshdr(section);
    const Elf_Data *data =
        header && header->sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : NULL;
    const Elf64_Sym *symbols = data && data->d_type == ELF_T_SYM ? data->d_buf : NULL;
    for (size_t i = 0; symbols && i < data->d_size / sizeof *symbols; i++) {
        const char *name = ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT
                               ? elf_strptr(elf, header->sh_link, symbols[i].st_name)
                               : NULL;
        bool may_match = name && state->lengths >> strlen(name) % 64 & 1;
        for (size_t k = 0; may_match && k < state->count; k++)
            if (hs_equal(name, state->names[k]))
                state->addresses[k] = state->bias + symbols[i].st_value;
    }
}

void hs_find_variables(hs_target *target, const char *library, const char *const *names,
                       hs_address *addresses, size_t count)
{
    if (target->operations->find_symbol) {
        for (size_t i = 0; i < count; i++)
            addresses[i] = target->operations->find_symbol(target, names[i]);
        return;
    }
    uint64_t lengths = 0;
    for (size_t i = 0; i < count; i++)
        lengths |= UINT64_C(1) << strlen(names[i]) % 64;
    elf_version(EV_CURRENT);
    HS_EACH (mapping, target->mappings) {
        hs_library_identity identity;
        if (mapping->file_offset != 0 || !hs_after(hs_base_name(mapping->path), library) ||
            !hs_identify_loaded(target, mapping->start, &identity))
            continue;
        HS_AUTO_FD int fd = target->operations->open_mapped(target, mapping);
        Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);
        search state = {names, addresses, count, mapping->start - identity.first_address, lengths};
        for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
            search_section(&state, elf, section);
        elf_end(elf);
    }
}
