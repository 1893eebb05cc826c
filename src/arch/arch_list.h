/* The processors whose processes can be read. */
#ifndef HS_ARCH_ARCH_LIST_H
#define HS_ARCH_ARCH_LIST_H

#include "arch/arch.h"

extern const hs_arch *const hs_arch_list[HS_ARCH_COUNT];
/* All of them in words, for messages. */
extern const char hs_arch_names[];

/* These two give NULL for any other processor. */
const hs_arch *hs_arch_named(const char *alias);
/* `header` is the start of an ELF file of any class or byte order. */
const hs_arch *hs_arch_of_elf(const void *header);
/* What to call the processor of a header for which hs_arch_of_elf has no table. */
const char *hs_foreign_arch_name(const void *header);

#define HS_ELF_MACHINE_END 20 /* the bytes of a header that those two read */

#endif
