#include "arch/arch_list.h"

#include "arch/aarch64/arch_aarch64.h"
#include "arch/x86_64/arch_x86_64.h"
#include "base/text.h"

#include <elf.h>
#include <string.h>

const hs_arch *const hs_arch_list[] = {&hs_arch_x86_64, &hs_arch_aarch64};
const char hs_arch_names[] = "x86-64 and aarch64";

_Static_assert(offsetof(Elf32_Ehdr, e_machine) == offsetof(Elf64_Ehdr, e_machine) &&
                   offsetof(Elf64_Ehdr, e_machine) + sizeof(Elf64_Half) == HS_ELF_MACHINE_END,
               "e_machine has one place in both classes");

const hs_arch *hs_arch_named(const char *alias)
{
    for (size_t i = 0; i < HS_ARCH_COUNT; i++)
        for (size_t j = 0; j < HS_COUNT(hs_arch_list[i]->aliases); j++)
            if (hs_arch_list[i]->aliases[j] && hs_equal(hs_arch_list[i]->aliases[j], alias))
                return hs_arch_list[i];
    return NULL;
}

static unsigned machine_of(const uint8_t *header)
{
    const uint8_t *bytes = header + offsetof(Elf64_Ehdr, e_machine);
    return (unsigned)(header[EI_DATA] == ELFDATA2MSB ? bytes[0] << 8 | bytes[1]
                                                     : bytes[1] << 8 | bytes[0]);
}

const hs_arch *hs_arch_of_elf(const void *header)
{
    const uint8_t *ident = header;
    if (ident[EI_CLASS] != ELFCLASS64 || ident[EI_DATA] == ELFDATA2MSB)
        return NULL;
    for (size_t i = 0; i < HS_ARCH_COUNT; i++)
        if (hs_arch_list[i]->elf_machine == machine_of(header))
            return hs_arch_list[i];
    return NULL;
}

const char *hs_foreign_arch_name(const void *header)
{
    static const struct {
        unsigned machine;
        const char *name;
    } names[] = {{EM_AARCH64, "big-endian or 32-bit aarch64"},
                 {EM_386, "32-bit x86"},
                 {EM_ARM, "32-bit ARM"},
                 {EM_PPC64, "ppc64"},
                 {EM_S390, "s390"},
                 {EM_RISCV, "RISC-V"}};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (names[i].machine == machine_of(header))
            return names[i].name;
    return "an unknown one";
}
