/* Whether a file is the library that a target has loaded. */
#ifndef HS_ACCESS_ELF_LIBRARY_IDENTITY_H
#define HS_ACCESS_ELF_LIBRARY_IDENTITY_H

#include "access/target.h"

#include <elf.h>

#define HS_SEGMENT_LIMIT 64
#define HS_BUILD_ID_LIMIT 64

typedef struct {
    Elf64_Phdr segments[HS_SEGMENT_LIMIT];
    size_t segment_count;
    hs_address first_address;                 /* of its first page, before it is relocated */
    hs_address entry;                         /* where a program starts, likewise */
    char build_id[2 * HS_BUILD_ID_LIMIT + 1]; /* in hexadecimal; "" if it has none */
} hs_library_identity;

/* Both are false unless a 64-bit ELF header is there. */
bool hs_identify_loaded(hs_target *target, hs_address base, hs_library_identity *identity);
bool hs_identify_file(int fd, hs_library_identity *identity);
/* Without a build id, the layout is all that can be compared. */
bool hs_is_same_library(const hs_library_identity *loaded, const hs_library_identity *file);
/* Gives `fd` back if it is the library whose header `mapping` holds. Otherwise closes it, and
 * leaves a note. */
int hs_keep_if_loaded(hs_target *target, const hs_mapping *mapping, int fd);
/* The mapping that holds the header of the file that `mapping` is a part of. */
const hs_mapping *hs_first_mapping(const hs_target *target, const hs_mapping *mapping);

#endif
