/* The dynamic linker's list of libraries, for a target that cannot list its mappings. */
#ifndef HS_ACCESS_ELF_LINK_MAP_H
#define HS_ACCESS_ELF_LINK_MAP_H

#include "access/target.h"

/* The address of the list, if the program's own header is at `base`; else 0. */
hs_address hs_find_link_map(hs_target *target, hs_address base);
/* Fills `files`, in the target's arena and in order of address. */
/* Mappings are rounded to `page_size`. A smaller one than the target's loses only their padding. */
void hs_list_linked_files(hs_target *target, hs_address list, uint64_t page_size,
                          hs_mappings *files);

#endif
