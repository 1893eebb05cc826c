/* The native libraries of a target, opened as they are needed. */
#ifndef HS_NATIVE_LIBRARY_H
#define HS_NATIVE_LIBRARY_H

#include "access/elf/library_identity.h"
#include "access/memory.h"
#include "model/thread.h"

#include <elfutils/libdw.h>

/* One address in native code, which all frames that stand there share. */
typedef struct {
    hs_address address; /* within the instruction: for a caller, before the return address */
    hs_routine *routine;
    int32_t line;
    Dwarf_Frame *rules; /* for finding its caller, or NULL */
    bool is_signal_return, is_program_start;
    int rank; /* of the symbol that has named it so far */
} hs_native_location;

typedef struct {
    const char *path;
    hs_address base, bias;
    hs_library_identity identity;
    Elf *elf;
    Dwarf_CFI *unwind_table;
    HS_LIST(hs_native_location *) locations;
    size_t named_count;
} hs_library;

/* Zero-initialise, and set the first two. */
typedef struct {
    hs_memory *memory;
    hs_arena *results; /* the caller's: routines are made there */
    hs_arena arena;
    hs_map libraries_by_base, locations;
    HS_LIST(hs_library *) libraries;
    HS_LIST(Elf *) elves;
} hs_native;

/* NULL only when memory runs out. Its routine gets its name from hs_name_locations. */
hs_native_location *hs_native_location_at(hs_native *native, hs_address pc, bool is_return_address);
/* These two give an ELF file that lives as long as `native`, or NULL. The first closes `fd`. */
Elf *hs_open_elf(hs_native *native, int fd);
Elf *hs_open_elf_image(hs_native *native, void *image, size_t size);
void hs_native_free(hs_native *native);

#endif
