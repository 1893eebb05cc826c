/* The files that a core's process had mapped, found on this machine. */
#ifndef HS_ACCESS_CORE_CORE_FILES_H
#define HS_ACCESS_CORE_CORE_FILES_H

#include "access/elf/library_identity.h"

typedef struct {
    int sysroot, jdk, host; /* O_PATH, or -1 */
    HS_LIST(int) descriptors;
    int libjvm_root;    /* which of the three had it */
    const char *wanted; /* why the first of the JVM's own files that was needed cannot be used */
} hs_core_files;

/* Close them whatever the outcome. */
hs_error *hs_core_files_open(const hs_core_options *options, hs_core_files *files);
void hs_core_files_close(hs_core_files *files);
/* A descriptor that stays with `files`; or -1, with a note in the target of what is wanted.
 * `loaded` is NULL unless the core has the header of a library for that mapping. */
int hs_find_core_file(hs_core_files *files, hs_target *target, const char *path,
                      const hs_library_identity *loaded);
/* Opens a path as the process would have seen it, as far as that can be told; or gives -1. */
int hs_open_core_path(const hs_core_files *files, const char *path);

#endif
