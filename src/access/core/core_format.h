/* The headers and notes of an ELF core. */
#ifndef HS_ACCESS_CORE_CORE_FORMAT_H
#define HS_ACCESS_CORE_CORE_FORMAT_H

#include "access/target.h"

typedef struct {
    hs_address start, end;
    uint64_t offset, stored; /* the first `stored` bytes were dumped */
    uint32_t permissions;
} hs_core_segment;

typedef struct {
    HS_LIST(hs_core_segment) segments; /* in order of address */
    hs_mappings files;
    hs_address vdso;
    uint64_t page_size; /* of the kernel that ran the process */
    int64_t pid;
    char name[16];
    uint64_t full_size; /* what the file would have, were it whole */
} hs_core_layout;

/* Looks at the first bytes only. `name` is for messages. */
hs_error *hs_check_core_header(const char *name, const void *bytes, size_t size);
/* Reads the layout into the target's arena, and gives the target its processor and threads. */
hs_error *hs_read_core_layout(int fd, uint64_t size, const char *name, hs_target *target,
                              hs_core_layout *layout);
const hs_core_segment *hs_core_segment_at(const hs_core_layout *layout, hs_address address);

#endif
