#include "proc/native_image.h"

#include "base/text.h"
#include "proc/as_user.h"

#include <fcntl.h>
#include <gelf.h>

#define SECTION_LIMIT 256

static bool has_image_heap(Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (size_t i = 1; i < SECTION_LIMIT; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(elf, i), &header))
            break;
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (name && hs_equal(name, ".svm_heap"))
            return true;
    }
    return false;
}

bool hs_is_native_image(const hs_process *process)
{
    HS_AUTO_FD int file = hs_process_open_entry(process, "exe", O_RDONLY);
    if (file < 0 || elf_version(EV_CURRENT) == EV_NONE)
        return false;
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    bool found = elf && has_image_heap(elf);
    elf_end(elf);
    return found;
}
